using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using VRC.Udon.Common.Interfaces;

namespace Udonc.Tests
{
    /// <summary>Stands in for the SDK's reading of a program: `udonc disasm` gives the symbols, and the description the defaults.</summary>
    sealed class ReadProgram : IUdonProgram, IUdonHeap, IUdonSymbolTable, IUdonSyncMetadataTable, IUdonSyncMetadata
    {
        public readonly string Assembly;

        readonly List<string> symbols;
        readonly Dictionary<string, object> defaults = new Dictionary<string, object>();

        public ReadProgram(byte[] bytes, IEnumerable<string> descriptions)
        {
            File.WriteAllBytes("Library/program.odin", bytes);
            var outcome = Compiler.Run(".", "disasm", "Library/program.odin");
            Check.Equal("", outcome.Errors);
            Assembly = outcome.Output;
            symbols = Regex.Matches(Assembly, @"^\s*(\w+): %", RegexOptions.Multiline).Cast<Match>().Select(it => it.Groups[1].Value).ToList();

            var description = JObject.Parse(descriptions.First(it => it.Contains(Convert.ToBase64String(bytes))));
            foreach (var json in description.Descendants().OfType<JObject>().Where(it => it["formerSymbols"] != null))
            {
                var variable = JsonConvert.DeserializeObject<Variable>(json.ToString());
                defaults[variable.Symbol] = Value(json["default"], variable, 0);
            }
        }

        public IUdonHeap Heap => this;
        public IUdonSymbolTable SymbolTable => this;
        public IUdonSyncMetadataTable SyncMetadataTable => this;

        public bool HasAddressForSymbol(string symbol) => symbols.Contains(symbol);
        public uint GetAddressFromSymbol(string symbol) => checked((uint)symbols.IndexOf(symbol));
        public object GetHeapVariable(uint address) => defaults[symbols[(int)address]];
        public IEnumerable<IUdonSyncMetadata> GetAllSyncMetadata() => Assembly.Contains(".sync ") ? new[] { this } : new IUdonSyncMetadata[0];

        static object Value(JToken json, Variable variable, int depth)
        {
            var type = variable.ValueType;
            if (depth == variable.Arrays.Length) return type.IsPrimitive || type == typeof(string) ? json.ToObject(type) : Values.Blank(variable, depth);
            var array = Array.CreateInstance(variable.Arrays[depth].GetElementType(), json.Count());
            for (var index = 0; index < array.Length; index++) array.SetValue(Value(json[index], variable, depth + 1), index);
            return array;
        }
    }
}
