using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using VRC.SDK3.UdonNetworkCalling;
using VRC.Udon;
using VRC.Udon.Common.Interfaces;
using VRC.Udon.Editor.ProgramSources;
using VRC.Udon.Serialization.OdinSerializer;

namespace Udonc
{
    /// <summary>What a `.ud` file is in Unity: the Program Source of an `UdonBehaviour`.</summary>
    public sealed class UdProgramSource : UdonProgramAsset
    {
        const ulong LeastUncachedSize = 2 << 20;

        /// <summary>The description, which has its own version.</summary>
        [SerializeField, HideInInspector] string json;

        /// <summary>The state of the compiler and the files when it was made.</summary>
        [SerializeField, HideInInspector] string inputs;

        [NonSerialized] string parsedJson;
        [NonSerialized] Description description;
        [NonSerialized] IUdonProgram compiled;

        /// <summary>Whether <see cref="Store"/> has seen this description since the editor started.</summary>
        internal bool IsStored => SessionState.GetString(SessionKey, "") == Digest;

        internal bool IsStale => inputs != Compiler.StateOf(Description.Files);

        string SessionKey => "udonc " + AssetDatabase.GetAssetPath(this);

        string Digest => Hash128.Compute(json).ToString();

        internal Description Description
        {
            get
            {
                // An import may put new text into an object that lives on.
                if (description != null && parsedJson == json) return description;
                parsedJson = json;
                compiled = null;
                return description = Description.Parse(json);
            }
        }

        /// <summary>Null for a library and after an error, when the SDK's `program` may be an earlier one.</summary>
        internal IUdonProgram Compiled
        {
            get
            {
                var behaviour = Description.Behaviour;
                if (compiled != null || behaviour == null) return compiled;
                var objects = new List<UnityEngine.Object>();
                return compiled = SerializationUtility.DeserializeValue<IUdonProgram>(behaviour.Program, DataFormat.Binary, objects);
            }
        }

        internal void Load(string describedAs)
        {
            json = describedAs;
            inputs = Compiler.StateOf(Description.Files);
        }

        /// <summary>Writes the asset that goes into the world. After an error the SDK keeps the one that was there.</summary>
        internal void Store()
        {
            if (Compiled != null)
            {
                RefreshProgram();
                AssetDatabase.SaveAssetIfDirty(SerializedProgramAsset);
                if (SerializedProgramAsset.GetSerializedProgramSize() >= LeastUncachedSize)
                {
                    var path = AssetDatabase.GetAssetPath(this);
                    Messages.Warn($"{path} is over 2 MB, so VRChat will unpack it anew for each behaviour that runs it", this);
                }
            }
            SessionState.SetString(SessionKey, Digest);
        }

        /// <summary>The SDK's own control for a value of the type.</summary>
        internal object DrawStockField(string label, object value, Type type, ref bool dirty) =>
            DrawPublicVariableField(label, value, type, ref dirty, true);

        protected override void RefreshProgramImpl() => program = Compiled;

        /// <summary>The SDK asks at every refresh, and stores whatever it is given.</summary>
        protected override NetworkCallingEntrypointMetadata[] GetLastNetworkCallingMetadata() =>
            Description.Behaviour?.NetworkEvents.Select(it => new NetworkCallingEntrypointMetadata(
                it.Name,
                new NetworkCallableAttribute(it.PerSecond),
                it.Parameters.Select(parameter => new NetworkCallingParameterMetadata(parameter.Symbol, parameter.Type)).ToArray())).ToArray();

        protected override void DrawProgramSourceGUI(UdonBehaviour behaviour, ref bool dirty)
        {
            if (Compiled == null)
            {
                Inspector.DrawWithoutProgram(Description);
                return;
            }
            program = Compiled;
            DrawInteractionArea(behaviour);
            Inspector.Draw(this, behaviour);
        }
    }
}
