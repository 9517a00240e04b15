using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Udonc.Tests
{
    /// <summary>Runs each public method of each class of tests in a new project. The one argument is udonc.</summary>
    static class Runner
    {
        static int Main(string[] arguments)
        {
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
            var udonc = Path.GetFullPath(arguments[0]);
            var start = Directory.GetCurrentDirectory();
            var tests = typeof(Runner).Assembly.GetTypes().Where(it => it.Name.EndsWith("Tests"))
                .SelectMany(it => it.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
            var failures = 0;
            Project.StartEditor();
            foreach (var test in tests)
            {
                var folder = Path.Combine(Path.GetTempPath(), "私の World " + Guid.NewGuid());
                try
                {
                    Project.Open(folder, udonc);
                    test.Invoke(null, null);
                    Console.WriteLine($"test {test.DeclaringType.Name}.{test.Name} ... ok");
                }
                catch (TargetInvocationException error)
                {
                    failures++;
                    Console.WriteLine($"test {test.DeclaringType.Name}.{test.Name} ... FAILED\n{error.InnerException}\n{string.Join("\n", UnityEngine.Debug.Console)}");
                }
                Directory.SetCurrentDirectory(start);
                Directory.Delete(folder, true);
            }
            Console.WriteLine($"{tests.Length - failures} passed; {failures} failed");
            return failures == 0 && tests.Length > 0 ? 0 : 1;
        }
    }

    static class Check
    {
        public static void That(bool condition)
        {
            if (!condition) throw new Exception("the condition is false");
        }

        public static void Equal(object expected, object actual)
        {
            if (!Equals(expected, actual)) throw new Exception($"expected {expected}\n  but got {actual}");
        }

        /// <summary>Each part is in exactly one of the lines.</summary>
        public static void Has(IEnumerable<string> lines, params string[] parts)
        {
            var wrong = parts.FirstOrDefault(part => lines.Count(it => it.Contains(part)) != 1);
            if (wrong != null) throw new Exception($"expected `{wrong}` once in:\n{string.Join("\n", lines)}");
        }
    }
}
