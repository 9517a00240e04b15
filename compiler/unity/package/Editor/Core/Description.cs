using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using Newtonsoft.Json.Serialization;

namespace Udonc
{
    /// <summary>What `udonc unity describe` says of a source.</summary>
    sealed class Description
    {
        const int KnownVersion = 1;

        static readonly JsonSerializerSettings Settings = new JsonSerializerSettings
        {
            // A deep struct nests further than the default limit.
            MaxDepth = null,
            DateParseHandling = DateParseHandling.None,
            // Keys are written as udonc writes them, so that `Parse` finds `version`.
            ContractResolver = new CamelCasePropertyNamesContractResolver(),
        };

        public int Version { get; set; }
        public bool IsLibrary { get; set; }
        public string[] Files { get; set; }
        public Diagnostic[] Diagnostics { get; set; }

        /// <summary>Null for a library, and after an error.</summary>
        public BehaviourInfo Behaviour { get; set; }

        [JsonIgnore]
        public IEnumerable<Diagnostic> Errors => Diagnostics.Where(it => it.IsError);

        /// <summary>What cannot be read becomes a description with an error.</summary>
        public static Description Parse(string json)
        {
            try
            {
                var root = JsonConvert.DeserializeObject<JObject>(json ?? "", Settings);
                if ((int?)root?["version"] == KnownVersion) return JsonConvert.DeserializeObject<Description>(json, Settings);
                return Failure("this version of udonc does not go with the package. " + Compiler.HowToInstall);
            }
            catch (Exception error) when (error is JsonException || error is FormatException || error is InvalidCastException)
            {
                return Failure("cannot read what udonc wrote: " + error.Message);
            }
        }

        public static Description Failure(string message, params string[] files) => new Description
        {
            Version = KnownVersion,
            Files = files,
            Diagnostics = new[] { new Diagnostic { Severity = "error", Message = message } },
        };

        public string ToJson() => JsonConvert.SerializeObject(this, Settings);
    }

    sealed class Diagnostic
    {
        public string Severity { get; set; }
        public string Code { get; set; }
        public string Message { get; set; }
        public string Label { get; set; }
        public string Hint { get; set; }

        /// <summary>Null if it has no place.</summary>
        public string File { get; set; }
        public int Line { get; set; }
        public int Column { get; set; }

        [JsonIgnore]
        public bool IsError => Severity == "error";

        public override string ToString() =>
            (File == null ? "" : $"{File}({Line},{Column}): ")
            + $"{Severity}{(Code == null ? "" : " " + Code)}: {Message}"
            + (string.IsNullOrEmpty(Label) ? "" : "\n" + Label)
            + (Hint == null ? "" : "\nhelp: " + Hint);
    }

    sealed class BehaviourInfo
    {
        public string Name { get; set; }
        public string[] Traits { get; set; }
        public SyncNeed Sync { get; set; }
        public Field[] Fields { get; set; }
        public Entry[] Entries { get; set; }
        public NetworkEvent[] NetworkEvents { get; set; }

        /// <summary>An Odin stream.</summary>
        public byte[] Program { get; set; }
    }

    enum SyncNeed
    {
        Any,

        /// <summary>Any mode but None, which receives no network events.</summary>
        Networked,
        Manual,
        Continuous,
    }

    sealed class Entry
    {
        public string Name { get; set; }
        public bool IsEvent { get; set; }
        public string[] Parameters { get; set; }

        public bool SuitsButton => !IsEvent && Parameters.Length == 0;
    }

    sealed class NetworkEvent
    {
        public string Name { get; set; }
        public int PerSecond { get; set; }
        public NetworkParameter[] Parameters { get; set; }
    }

    sealed class NetworkParameter
    {
        public string Symbol { get; set; }

        [JsonConverter(typeof(TypeNames))]
        public Type Type { get; set; }
    }
}
