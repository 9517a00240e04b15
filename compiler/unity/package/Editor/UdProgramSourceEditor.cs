using UnityEditor;
using VRC.Udon.Editor.ProgramSources;

namespace Udonc
{
    /// <summary>Shows a `.ud` file that is selected in the Project window.</summary>
    [CustomEditor(typeof(UdProgramSource))]
    public sealed class UdProgramSourceEditor : UdonProgramAssetEditor
    {
    }
}
