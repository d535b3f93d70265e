using System.Runtime.CompilerServices;

static class Expect
{
    public static void That(bool isTrue, object found = null, [CallerArgumentExpression("isTrue")] string claim = "")
    {
        if (!isTrue) throw new Exception($"Not true: {claim}. {found}");
    }

    public static void Near(
        double found, double wanted, double within, [CallerArgumentExpression("found")] string what = "") =>
        That(Math.Abs(found - wanted) <= within, $"It is {found}.", $"{what} is within {within} of {wanted}");

    public static T Throws<T>(Action action, string saying = "", [CallerArgumentExpression("action")] string what = "")
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            That(error.Message.Contains(saying), error.Message);
            return error;
        }
        throw new Exception($"{what} threw nothing.");
    }

    public static void Refused(Status status, string saying, Action action) =>
        That(Throws<LodurException>(action, saying).Status == status, saying);

    /// <summary>The bytes that so many frames allocate, once as many again have warmed up.</summary>
    public static long GarbageOf(Action frame, int frames)
    {
        for (var warm = 0; warm < frames; warm++) frame();
        var before = GC.GetAllocatedBytesForCurrentThread();
        for (var counted = 0; counted < frames; counted++) frame();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
