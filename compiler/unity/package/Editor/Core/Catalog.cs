using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using VRC.Udon.Graph;

namespace Udonc
{
    /// <summary>The types, externs and events of the installed SDK, in the form that `udonc api import` reads.</summary>
    sealed class Catalog
    {
        const string EventPrefix = "Event_";

        readonly SortedDictionary<string, Type> types = new SortedDictionary<string, Type>(StringComparer.Ordinal);
        readonly Dictionary<string, JObject> externsByOwner = new Dictionary<string, JObject>();
        readonly JObject events = new JObject();

        public static string ToJson(IEnumerable<UdonNodeDefinition> nodes, string sdkVersion)
        {
            var catalog = new Catalog();
            foreach (var node in nodes.OrderBy(it => it.fullName, StringComparer.Ordinal))
            {
                if (node.fullName.Contains(".__")) catalog.AddExtern(node);
                else if (node.fullName.StartsWith(EventPrefix, StringComparison.Ordinal)) catalog.AddEvent(node);
                else if (node.fullName.StartsWith("Type_", StringComparison.Ordinal) && CanSpell(node.type)) catalog.Add(node.type);
            }
            var types = new JObject(catalog.types.Select(it => new JProperty(it.Key, catalog.Describe(it.Key, it.Value))));
            return new JObject { { "version", sdkVersion }, { "types", types }, { "events", catalog.events } }.ToString(Formatting.None);
        }

        void AddExtern(UdonNodeDefinition node)
        {
            if (!CanSpell(node.type) || !node.parameters.All(it => CanSpell(it.type))) return;
            var parameters = node.parameters.Select(it => new JArray(it.name ?? "", Add(it.type), it.parameterType.ToString()));
            externsByOwner[Add(node.type)][node.fullName] = new JObject { { "parameters", new JArray(parameters) } };
        }

        /// <summary>`Event_OnPlayerJoined` is exported as `_onPlayerJoined`, and its `player` arrives in `onPlayerJoinedPlayer`.</summary>
        void AddEvent(UdonNodeDefinition node)
        {
            if (node.fullName == "Event_Custom") return;
            if (!node.Outputs.All(it => CanSpell(it.type) && !string.IsNullOrEmpty(it.name))) return;
            var name = char.ToLowerInvariant(node.fullName[EventPrefix.Length]) + node.fullName.Substring(EventPrefix.Length + 1);
            var parameters = node.Outputs.Select(it => new JArray(name + Capitalised(it.name), Add(it.type)));
            events["_" + name] = new JObject { { "parameters", new JArray(parameters) } };
        }

        string Add(Type type)
        {
            type = WithoutRef(type);
            var name = TypeNames.Mangled(type);
            if (types.ContainsKey(name)) return name;
            types[name] = type;
            externsByOwner[name] = new JObject();
            if (type.IsArray) Add(type.GetElementType());
            return name;
        }

        JObject Describe(string name, Type type)
        {
            var classes = new List<Type>();
            for (var parent = type.BaseType; parent != null; parent = parent.BaseType) classes.Add(parent);
            var interfaces = type.GetInterfaces().Select(TypeNames.Mangled).OrderBy(it => it, StringComparer.Ordinal);
            var values = type.IsEnum ? Enum.GetNames(type) : new string[0];
            return new JObject
            {
                { "odin_name", TypeNames.Odin(type) },
                { "kind", Kind(type) },
                { "bases", new JArray(classes.Select(TypeNames.Mangled).Concat(interfaces).Where(types.ContainsKey)) },
                { "enum_values", new JObject(values.Select(it => new JProperty(it, Number(Enum.Parse(type, it))))) },
                { "externs", externsByOwner[name] },
            };
        }

        static string Capitalised(string name) => char.ToUpperInvariant(name[0]) + name.Substring(1);

        static string Kind(Type type) =>
            type.IsEnum ? "ENUM"
            : type.IsPrimitive ? "PRIMITIVE"
            : type.IsValueType ? "STRUCT"
            : type.IsArray ? "ARRAY"
            : type.IsInterface ? "INTERFACE"
            : "OBJECT";

        static long Number(object value) =>
            Enum.GetUnderlyingType(value.GetType()) == typeof(ulong)
                ? unchecked((long)Convert.ToUInt64(value, CultureInfo.InvariantCulture))
                : Convert.ToInt64(value, CultureInfo.InvariantCulture);

        static bool CanSpell(Type type) => type != null && TypeNames.CanSpell(WithoutRef(type));

        static Type WithoutRef(Type type) => type.IsByRef ? type.GetElementType() : type;
    }
}
