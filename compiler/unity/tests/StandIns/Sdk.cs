// Stand-ins for the members of VRChat's Worlds SDK 3.10.3 that the package uses.

using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using VRC.SDK3.UdonNetworkCalling;
using VRC.Udon.Common.Interfaces;
using SyncType = VRC.SDKBase.Networking.SyncType;

namespace VRC.SDKBase
{
    public static class Networking { public enum SyncType { Unknown, None, Continuous, Manual } }

    public class VRCUrl
    {
        readonly string url;

        public VRCUrl(string url) { this.url = url; }
        public override string ToString() => url;
    }
}

namespace VRC.SDKBase.Editor.BuildPipeline
{
    public enum VRCSDKRequestedBuildType { Avatar, Scene }

    public interface IVRCSDKBuildRequestedCallback
    {
        int callbackOrder { get; }
        bool OnBuildRequested(VRCSDKRequestedBuildType requestedBuildType);
    }
}

namespace VRC.SDK3.UdonNetworkCalling
{
    public class NetworkCallableAttribute : Attribute
    {
        public NetworkCallableAttribute(int maxEventsPerSecond) { MaxEventsPerSecond = maxEventsPerSecond; }
        public int MaxEventsPerSecond { get; }
    }

    public class NetworkCallingParameterMetadata
    {
        readonly string text;

        public NetworkCallingParameterMetadata(string name, Type type) { text = $"{name}: {type.Name}"; }
        public override string ToString() => text;
    }

    public class NetworkCallingEntrypointMetadata
    {
        readonly string text;

        public NetworkCallingEntrypointMetadata(string name, NetworkCallableAttribute attribute, NetworkCallingParameterMetadata[] parameters)
        {
            text = $"{name}({string.Join(", ", parameters.AsEnumerable())}) {attribute.MaxEventsPerSecond}/s";
        }

        public override string ToString() => text;
    }
}

namespace VRC.Udon.Common.Interfaces
{
    public interface IUdonHeap { object GetHeapVariable(uint address); }
    public interface IUdonSyncMetadata { }
    public interface IUdonSyncMetadataTable { IEnumerable<IUdonSyncMetadata> GetAllSyncMetadata(); }

    public interface IUdonSymbolTable
    {
        bool HasAddressForSymbol(string symbol);
        uint GetAddressFromSymbol(string symbol);
    }

    public interface IUdonProgram
    {
        IUdonHeap Heap { get; }
        IUdonSymbolTable SymbolTable { get; }
        IUdonSyncMetadataTable SyncMetadataTable { get; }
    }

    public interface IUdonVariable
    {
        string SymbolName { get; }
        object Value { get; }
        Type DeclaredType { get; }
    }

    public interface IUdonVariableTable
    {
        IReadOnlyCollection<string> VariableSymbols { get; }
        bool TryGetVariableValue(string symbolName, out object value);
        bool TryGetVariableValue<T>(string symbolName, out T value);
        bool TryGetVariableType(string symbolName, out Type type);
        bool TryAddVariable(IUdonVariable variable);
        bool RemoveVariable(string symbolName);
    }
}

namespace VRC.Udon.Common
{
    public sealed class UdonVariable<T> : IUdonVariable
    {
        public UdonVariable(string symbolName, T value)
        {
            SymbolName = symbolName;
            Value = value;
        }

        public string SymbolName { get; }
        public object Value { get; }
        public Type DeclaredType => typeof(T);
    }

    public sealed class UdonVariableTable : IUdonVariableTable
    {
        readonly Dictionary<string, IUdonVariable> variables = new Dictionary<string, IUdonVariable>();

        public IReadOnlyCollection<string> VariableSymbols => variables.Keys;
        public bool TryGetVariableValue(string symbolName, out object value) => TryGetVariableValue<object>(symbolName, out value);
        public bool RemoveVariable(string symbolName) => variables.Remove(symbolName);

        public bool TryGetVariableValue<T>(string symbolName, out T value)
        {
            value = variables.ContainsKey(symbolName) ? (T)variables[symbolName].Value : default(T);
            return variables.ContainsKey(symbolName);
        }

        public bool TryGetVariableType(string symbolName, out Type type)
        {
            type = variables.ContainsKey(symbolName) ? variables[symbolName].DeclaredType : null;
            return type != null;
        }

        public bool TryAddVariable(IUdonVariable variable)
        {
            if (variables.ContainsKey(variable.SymbolName)) return false;
            variables[variable.SymbolName] = variable;
            return true;
        }
    }
}

namespace VRC.Udon
{
    public class AbstractSerializedUdonProgramAsset : ScriptableObject
    {
        public IUdonProgram Program;
        public NetworkCallingEntrypointMetadata[] Metadata;

        public IUdonProgram RetrieveProgram() => Program;
        public ulong GetSerializedProgramSize() => 0;
    }

    public abstract class AbstractUdonProgramSource : ScriptableObject
    {
        public abstract AbstractSerializedUdonProgramAsset SerializedProgramAsset { get; }
    }

    public sealed class UdonBehaviour : Component
    {
        public IUdonVariableTable publicVariables = new Common.UdonVariableTable();
        public AbstractUdonProgramSource programSource;
        public UnityEngine.Object serializedProgramAsset;
        SyncType mode = SyncType.Continuous;

        /// <summary>A mode other than None spreads to the object's other behaviours that are not None.</summary>
        public SyncType SyncMethod
        {
            get { return mode; }
            set
            {
                mode = value;
                foreach (var other in GetComponents<UdonBehaviour>().Where(it => value != SyncType.None && it.mode != SyncType.None)) other.mode = value;
            }
        }
    }
}

namespace VRC.Udon.Editor.ProgramSources
{
    public class UdonProgramAssetEditor : UnityEditor.Editor { }

    public class UdonProgramAsset : AbstractUdonProgramSource
    {
        protected IUdonProgram program;

        public override AbstractSerializedUdonProgramAsset SerializedProgramAsset { get; } = new AbstractSerializedUdonProgramAsset();

        /// <summary>Stores nothing in play mode, nor without a program.</summary>
        public void RefreshProgram()
        {
            if (Application.isPlaying) return;
            RefreshProgramImpl();
            if (program == null) return;
            SerializedProgramAsset.Program = program;
            SerializedProgramAsset.Metadata = GetLastNetworkCallingMetadata();
        }

        public void RunEditorUpdate(UdonBehaviour udonBehaviour, ref bool dirty) => DrawProgramSourceGUI(udonBehaviour, ref dirty);

        protected virtual void RefreshProgramImpl() { }
        protected virtual NetworkCallingEntrypointMetadata[] GetLastNetworkCallingMetadata() => null;
        protected virtual void DrawProgramSourceGUI(UdonBehaviour udonBehaviour, ref bool dirty) { }
        protected void DrawInteractionArea(UdonBehaviour udonBehaviour) { }

        protected virtual object DrawPublicVariableField(string symbol, object variableValue, Type variableType, ref bool dirty, bool enabled) =>
            Screen.Show(variableType.Name, new GUIContent(symbol), variableValue);
    }
}

namespace VRC.Udon.Editor
{
    public class UdonEditorManager
    {
        public readonly List<Graph.UdonNodeDefinition> Nodes = new List<Graph.UdonNodeDefinition>();

        public static UdonEditorManager Instance { get; } = new UdonEditorManager();
        public IEnumerable<Graph.UdonNodeDefinition> GetNodeDefinitions() => Nodes;
    }
}

namespace VRC.Udon.Graph
{
    public class UdonNodeParameter
    {
        public enum ParameterType { IN, OUT, IN_OUT }

        public string name;
        public Type type;
        public ParameterType parameterType;
    }

    public class UdonNodeDefinition
    {
        public string fullName;
        public Type type;
        public IList<UdonNodeParameter> parameters;

        public IList<UdonNodeParameter> Outputs => parameters.Where(it => it.parameterType != UdonNodeParameter.ParameterType.IN).ToList();
    }
}

namespace VRC.Udon.Serialization.OdinSerializer
{
    public enum DataFormat { Binary }

    public static class SerializationUtility
    {
        public static Func<byte[], object> Read;

        public static T DeserializeValue<T>(byte[] bytes, DataFormat format, List<UnityEngine.Object> referencedUnityObjects) => (T)Read(bytes);
    }
}
