using System;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using Newtonsoft.Json;

namespace Udonc
{
    /// <summary>The two ways in which Udon spells a type.</summary>
    sealed class TypeNames : JsonConverter
    {
        /// <summary>As in a serialized program: `System.Int32[], mscorlib`.</summary>
        public static string Odin(Type type) => $"{FullName(type)}, {type.Assembly.GetName().Name}";

        /// <summary>As in an extern's name: `SystemInt32Array`.</summary>
        public static string Mangled(Type type)
        {
            if (type.IsArray) return Mangled(type.GetElementType()) + "Array";
            return Regex.Replace(Definition(type).FullName, @"`\d+|[.+]", "") + string.Concat(type.GetGenericArguments().Select(Mangled));
        }

        /// <summary>Whether the type has such names, as a pointer or a generic method's `T` has not.</summary>
        public static bool CanSpell(Type type)
        {
            if (type == null || type.IsPointer || type.IsByRef || type.ContainsGenericParameters) return false;
            return type.IsArray ? type.GetArrayRank() == 1 && CanSpell(type.GetElementType()) : type.GetGenericArguments().All(CanSpell);
        }

        public override bool CanConvert(Type type) => type == typeof(Type);

        public override void WriteJson(JsonWriter writer, object value, JsonSerializer serializer) => writer.WriteValue(Odin((Type)value));

        public override object ReadJson(JsonReader reader, Type type, object existing, JsonSerializer serializer)
        {
            var name = (string)reader.Value;
            var loaded = AppDomain.CurrentDomain.GetAssemblies();
            Func<AssemblyName, Assembly> findAssembly = wanted =>
                loaded.FirstOrDefault(it => it.GetName().Name == wanted.Name) ?? typeof(object).Assembly;
            // Types have moved between assemblies from one SDK to the next.
            Func<Assembly, string, bool, Type> findType = (assembly, path, ignoreCase) =>
                assembly.GetType(path) ?? loaded.Select(it => it.GetType(path)).FirstOrDefault(it => it != null);
            var found = Type.GetType(name, findAssembly, findType, false);
            if (found == null) throw new JsonSerializationException($"this project has no type `{name}`");
            return found;
        }

        static string FullName(Type type)
        {
            if (type.IsArray) return FullName(type.GetElementType()) + "[]";
            if (!type.IsGenericType) return type.FullName;
            return Definition(type).FullName + "[[" + string.Join("],[", type.GetGenericArguments().Select(Odin)) + "]]";
        }

        static Type Definition(Type type) => type.IsGenericType ? type.GetGenericTypeDefinition() : type;
    }
}
