global using System;
global using System.Collections.Generic;
global using System.IO;
global using System.Linq;
global using Lodur;
global using static Expect;
using System.Reflection;
using System.Runtime.InteropServices;

/// <summary>A plain test runner: each public method of a class of checks passes unless it throws.</summary>
static class Program
{
    public static string Export = Environment.GetEnvironmentVariable("LODUR_EXPORT");
    public static readonly Lazy<OnnxPolicies> Policies = new(() => new OnnxPolicies());

    static void Main(string[] arguments)
    {
        if (arguments is ["replay", .. var files])
            foreach (var three in files.Chunk(3)) new Replay().Play(three[0], three[1], three[2]);
        else if (arguments is ["layout"]) PrintLayout();
        else
            foreach (var name in arguments) RunChecks(Type.GetType(name));
    }

    static void RunChecks(Type checks)
    {
        foreach (
            var check in checks.GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly))
        {
            var failure = "";
            try
            {
                var instance = Activator.CreateInstance(checks);
                using (instance as IDisposable) check.Invoke(instance, null);
            }
            catch (TargetInvocationException error)
            {
                failure = error.InnerException.ToString().ReplaceLineEndings(" | ");
            }
            Console.WriteLine($"result {check.Name} {failure}");
        }
    }

    static void PrintLayout()
    {
        foreach (var type in typeof(Crowd).Assembly.GetTypes().Where(each => each.IsValueType && !each.IsEnum))
        {
            var fields = type.GetFields(BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance);
            if (fields.Any(each => each.FieldType is { IsClass: true, IsPointer: false })) continue;
            var offsets = fields.Select(each => $"{each.Name}={Marshal.OffsetOf(type, each.Name)}");
            Console.WriteLine($"{type.Name} {Marshal.SizeOf(type)} {string.Join(' ', offsets)}");
        }
    }
}
