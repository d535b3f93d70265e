// Prints a line of JSON for each public type and member of Lodur's in this assembly.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.Json;

static class Members
{
    const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    public static void Print()
    {
        var types = typeof(Members).Assembly.GetExportedTypes().Where(each => each.Namespace?.StartsWith("Lodur") == true);
        foreach (var type in types.OrderBy(each => each.FullName, StringComparer.Ordinal))
        {
            var toImplement = type.GetMethods().Where(each => each.IsAbstract).Select(each => each.Name).OrderBy(each => each);
            var bases = type.GetInterfaces().Where(each => !type.IsEnum).Append(type.BaseType ?? typeof(object));
            var inherits = bases.Select(each => each.ToString()).OrderBy(each => each, StringComparer.Ordinal);
            Write(type.FullName, new { bases = inherits, to_implement = toImplement });
            foreach (var field in type.GetFields(Own).Where(each => !each.IsSpecialName))
            {
                var access = (field.IsStatic ? "static " : "") + field.FieldType;
                var isFixed = field.IsInitOnly || field.IsLiteral;
                Write($"{type.FullName}.{field.Name}", new { type = access, choices = isFixed ? new[] { "get" } : new[] { "get", "set" } });
            }
            // A property is among these, as its accessors.
            foreach (var group in type.GetMethods(Own).Concat<MethodBase>(type.GetConstructors()).GroupBy(each => each.Name))
                Write($"{type.FullName}.{group.Key}", new { overloads = group.Select(Describe) });
        }
    }

    static object Describe(MethodBase method) => new
    {
        gives = (method.IsStatic ? "static " : "") + (method as MethodInfo)?.ReturnType,
        takes = method.GetParameters().Select(each => new[]
        {
            each.Name,
            (each.IsOut ? "out " : each.IsIn ? "in " : "") + each.ParameterType,
            each.IsOptional ? Convert.ToString(each.DefaultValue ?? "default") : null,
        }),
    };

    static void Write(string name, object facts) =>
        Console.WriteLine(JsonSerializer.Serialize(new Dictionary<string, object> { [name] = facts }));
}
