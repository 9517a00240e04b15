using System.Collections.Generic;
using System.Linq;
using VRC.Udon;
using SyncType = VRC.SDKBase.Networking.SyncType;

namespace Udonc
{
    /// <summary>
    /// The sync mode is a setting of the component, not of the program. All the behaviours of an object share it,
    /// except those that are None, and the SDK's setter changes them all.
    /// </summary>
    static class SyncModes
    {
        /// <summary>Gives whether it changed anything.</summary>
        public static bool Apply(UdonBehaviour behaviour)
        {
            var need = Components.SourceOf(behaviour).Description.Behaviour.Sync;
            var networked = behaviour.GetComponents<UdonBehaviour>().Where(it => it.SyncMethod != SyncType.None).ToArray();
            var mode = Needed(behaviour);
            if (need == SyncNeed.Networked && behaviour.SyncMethod == SyncType.None)
            {
                // Continuous is what `VRCObjectSync` can sit beside.
                mode = networked.Length > 0 ? networked[0].SyncMethod : SyncType.Continuous;
            }
            var changing = networked.Union(new[] { behaviour }).Where(it => it.SyncMethod != mode).ToArray();
            if (mode == null || changing.Length == 0 || Conflicts(behaviour).Any()) return false;
            behaviour.SyncMethod = mode.Value;
            foreach (var changed in changing) Components.MarkChanged(changed);
            return true;
        }

        public static IEnumerable<string> Conflicts(UdonBehaviour behaviour)
        {
            var mode = Needed(behaviour);
            return behaviour.GetComponents<UdonBehaviour>()
                .Where(other => mode != null && IsBoundToAnother(other, mode.Value))
                .Select(other => $"this needs {mode} synchronization, but `{other.programSource.name}` on the same object has another mode");
        }

        static SyncType? Needed(UdonBehaviour behaviour)
        {
            var need = Components.SourceOf(behaviour).Description.Behaviour?.Sync;
            if (need == SyncNeed.Manual) return SyncType.Manual;
            if (need == SyncNeed.Continuous) return SyncType.Continuous;
            return null;
        }

        /// <summary>Another compiler's program does not say which mode it needs, so one that syncs keeps what it has.</summary>
        static bool IsBoundToAnother(UdonBehaviour other, SyncType mode)
        {
            if (Components.SourceOf(other) != null) return (Needed(other) ?? mode) != mode;
            if (other.programSource == null || other.SyncMethod == SyncType.None || other.SyncMethod == mode) return false;
            return other.programSource.SerializedProgramAsset.RetrieveProgram()?.SyncMetadataTable?.GetAllSyncMetadata().Any() == true;
        }
    }
}
