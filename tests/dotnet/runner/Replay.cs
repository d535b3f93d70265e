using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

/// <summary>Replays a tape through the binding's public API, and runs the policies itself.
/// tests/native/tapes.py describes the format.</summary>
sealed class Replay
{
    enum Op
    {
        Create, Spawn, Remove, Tune, Define, Want, Animate, Feel, Care, Cancel,
        Pose, Contact, Heat, Mover, Tick, Run, Follow, Read, Drain, Rewind,
        Layer, Look, Aim, Release, Grip, Handhold,
    }

    readonly Dictionary<int, Character> _inSlot = new();
    readonly Dictionary<Character, int> _ids = new();
    readonly List<Ongoing> _ongoing = new();
    Crowd _crowd;
    Stream _states, _events;
    ReadOnlyMemory<byte> _left;

    public void Play(string tape, string states, string events)
    {
        var entries = File.ReadAllBytes(tape).AsMemory();
        using (_states = File.Create(states))
        using (_events = File.Create(events))
            while (!entries.IsEmpty)
            {
                _left = entries;
                var (op, slot, length) = (Next<Op>(), Next<int>(), Next<int>());
                (_left, entries) = (entries.Slice(12, length), entries[(12 + length)..]);
                Play(op, _inSlot.GetValueOrDefault(slot));
            }
        _crowd.Dispose();
    }

    void Play(Op op, Character who)
    {
        switch (op)
        {
            case Op.Create:
                Next<long>();
                _crowd = new Crowd(seed: Next<long>(), capacity: Next<int>(), addedSpecies: Next<int>());
                break;
            case Op.Spawn: Spawn(); break;
            case Op.Remove: _crowd.Remove(who); break;
            case Op.Tune: who.Tune((Species)Number(), Number()); break;
            case Op.Define:
                var cause = (Cause)Number();
                That(_crowd.Define(_crowd.NameOf(cause) ?? $"own {cause}", Number(), Number(), Number()) == cause);
                break;
            case Op.Want: Want(who); break;
            case Op.Animate when _left.IsEmpty: who.StopAnimating(); break;
            case Op.Animate: who.Animate(MemoryMarshal.Cast<byte, double>(_left.Span)); break;
            case Op.Feel: _ongoing.Add(Feel(who)); break;
            case Op.Care: _ongoing.Add(Care(who)); break;
            case Op.Cancel: _ongoing[Next<int>()].Cancel(); break;
            case Op.Pose: who.ReportPose(Next<BodyPose>()); break;
            case Op.Contact:
                who.ReportContact(Next<Region>(), source: Source(), impulse: Next<Vec3>(), speed: Number());
                break;
            case Op.Heat:
                who.ReportHeat(
                    Next<Region>(), source: Source(), celsius: Number(), view: Number(), direction: Next<Vec3>());
                break;
            case Op.Mover:
                var (source, _) = (Source(), Next<int>());
                _crowd.ReportMover(Next<Vec3>(), Next<Vec3>(), Number(), source);
                break;
            case Op.Tick: _crowd.Tick(Number()); break;
            case Op.Run: _crowd.Run(Number()); break;
            case Op.Follow: _crowd.Track(Program.Policies.Value); break;
            case Op.Read:
                Write(_states, who.State);
                Write(_states, who.Targets);
                Write(_states, who.Drives);
                break;
            case Op.Drain: Drain(); break;
            case Op.Rewind:
                var snapshot = _crowd.Snapshot();
                _crowd.Tick(1);
                _crowd.Restore(snapshot);
                break;
            case Op.Layer: Layer(who); break;
            case Op.Look: who.LookAt(PointIfAny()); break;
            case Op.Aim: who.Aim((Region)Number(), PointIfAny()); break;
            case Op.Release: who.Release((Region)Number()); break;
            case Op.Grip or Op.Handhold: ReportHand(op, who); break;
            default: throw new InvalidDataException($"No op is numbered {op}.");
        }
    }

    void Spawn()
    {
        var (resolve, tempo, species) = (Number(), Number(), Next<Species>());
        var (frozen, without, _) = (Next<int>() != 0, Next<Limbs>(), Next<int>());
        var rigBytes = (int)new FileInfo($"{Program.Export}/rigs/reference.rig").Length;
        var name = Encoding.UTF8.GetString(_left.Span[rigBytes..]);
        var character = _crowd.Spawn(name, species, resolve, frozen, tempo, Rig.Load(_left.Span[..rigBytes]), without);
        (_inSlot[character.Slot], _ids[character]) = (character, character.State.Id);
    }

    void Want(Character who)
    {
        var (kind, region, point, pull, crawling) =
            (Next<ObjectiveKind>(), Next<Region>(), Next<Vec3>(), Number(), Next<int>());
        var (hasFacing, speed, velocity, facing, crouch) = (Next<int>(), Number(), Next<Vec3>(), Number(), Number());
        var name = Source();
        var objective = kind switch
        {
            ObjectiveKind.Take => Objective.Take(region, name),
            ObjectiveKind.Drag => Objective.Drag(name, point),
            ObjectiveKind.Hold => Objective.Hold(region),
            ObjectiveKind.Reach => Objective.Reach(region, point),
            ObjectiveKind.GoTo => Objective.GoTo(point, crawling != 0, speed),
            ObjectiveKind.Move => Objective.Move(velocity, hasFacing != 0 ? facing : null, crouch),
            _ => Objective.Nothing,
        };
        who.Want(objective, pull);
    }

    void Layer(Character who)
    {
        var bits = (int)Number();
        var regions = Enum.GetValues<Region>().Where(each => each >= 0 && (bits >> (int)each & 1) != 0).ToArray();
        if (_left.IsEmpty) who.StopAnimating(regions);
        else who.Animate(MemoryMarshal.Cast<byte, double>(_left.Span), regions);
    }

    void ReportHand(Op op, Character who)
    {
        var (hand, flag, source, _, kilograms) = (Next<Region>(), Next<int>() != 0, Source(), Next<int>(), Number());
        if (op == Op.Handhold) who.ReportHandhold(hand, source, Next<Vec3>(), Next<Vec3>(), kilograms, flag);
        else if (flag) who.ReportGrip(hand, source, kilograms, Next<Vec3>());
        else who.ReportEmpty(hand);
    }

    Ongoing Feel(Character who)
    {
        var (kind, region, name, source, seconds) = (Next<int>(), Next<Region>(), Next<Cause>(), Source(), Number());
        var (newtonSeconds, celsius, view, metres, speed) = (Number(), Number(), Number(), Number(), Number());
        var (intensity, direction) = (Number(), Next<Vec3>());
        Stimulus[] kinds =
        {
            Stimulus.Touch(region, direction, source),
            Stimulus.Impact(region, newtonSeconds, direction, source),
            Stimulus.Heat(region, celsius, view, direction, source),
            Stimulus.Near(region, metres, speed, direction, source),
            Stimulus.Named(name, region, intensity, direction, source),
        };
        return who.Feel(kinds[kind], seconds);
    }

    Ongoing Care(Character who)
    {
        var (kind, region, limb, source) = (Next<int>(), Next<Region>(), Next<Limb>(), Source());
        var (amount, direction, bleed) = (Number(), Next<Vec3>(), default(Ongoing));
        Action[] kinds =
        {
            () => who.Feed(amount),
            () => who.Think(amount),
            () => who.BlockAirway(amount != 0),
            () => bleed = who.Bleed(region, amount),
            () => who.Cut(region, amount, direction, source),
            () => who.Shoot(region, amount, direction, source),
            () => who.Sever(limb, source),
            () => who.Tourniquet(limb, amount != 0),
            () => who.Transfuse(amount),
            () => who.Painkiller(amount),
            () => who.AdrenalineShot(amount),
            () => who.Heal(),
        };
        kinds[kind]();
        return bleed;
    }

    void Drain()
    {
        foreach (var each in _crowd.Events())
        {
            var source = each.Source == null ? 0 : int.Parse(each.Source["source ".Length..]);
            Write(_events, each.Time);
            int[] rest = { each.Who.Slot, _ids[each.Who], (int)each.Kind, (int)each.Region, (int)each.Cause, source };
            foreach (var number in rest) Write(_events, number);
        }
    }

    static void Write<T>(Stream file, T value) where T : struct =>
        file.Write(MemoryMarshal.AsBytes(new ReadOnlySpan<T>(in value)));

    double Number() => Next<double>();

    Vec3? PointIfAny() => _left.IsEmpty ? null : Next<Vec3>();

    string Source() => Next<int>() is var number and > 0 ? $"source {number}" : null;

    T Next<T>() where T : struct
    {
        var value = MemoryMarshal.Read<T>(_left.Span);
        _left = _left[Unsafe.SizeOf<T>()..];
        return value;
    }
}
