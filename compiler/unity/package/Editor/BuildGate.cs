using UnityEditor;
using UnityEngine;
using VRC.SDKBase.Editor.BuildPipeline;

namespace Udonc
{
    /// <summary>Stops a build, or play mode, that would run an old program. The SDK only links what is stored.</summary>
    public sealed class BuildGate : IVRCSDKBuildRequestedCallback
    {
        /// <summary>After UdonSharp's, which refreshes the assets and compiles.</summary>
        public int callbackOrder => 200;

        public bool OnBuildRequested(VRCSDKRequestedBuildType type)
        {
            if (type != VRCSDKRequestedBuildType.Scene || IsReady()) return true;
            Debug.LogError("udonc stopped the build, for the errors above.");
            return false;
        }

        static bool IsReady()
        {
            var isReady = Refresher.Refresh(Refresher.Scope.CompileAll);
            // A value that no field has any more would still take its assets into the world.
            foreach (var behaviour in Components.InWorld()) Components.Update(behaviour, dropUnknown: true);
            foreach (var behaviour in Components.InWorld())
            {
                foreach (var problem in Components.Problems(behaviour))
                {
                    Messages.Error($"`{behaviour.name}`: {problem}", behaviour);
                    isReady = false;
                }
            }
            AssetDatabase.SaveAssets();
            return isReady;
        }

        [InitializeOnLoadMethod]
        static void GuardPlayMode() => EditorApplication.playModeStateChanged += state =>
        {
            if (state != PlayModeStateChange.ExitingEditMode || Refresher.Refresh(Refresher.Scope.StoreAll)) return;
            Debug.LogError("udonc stopped play mode, for the errors above.");
            EditorApplication.isPlaying = false;
        };
    }
}
