//! The types that worlds commonly use. Any other can still be named in full.

use super::Shape::{self, Class, Enum, Interface, Struct};

const OBJECT: Shape = Class("SystemObject");
const ASSET: Shape = Class("UnityEngineObject");
const COMPONENT: Shape = Class("UnityEngineComponent");
const BEHAVIOUR: Shape = Class("UnityEngineBehaviour");
const RENDERER: Shape = Class("UnityEngineRenderer");
const COLLIDER: Shape = Class("UnityEngineCollider");
const GRAPHIC: Shape = Class("UnityEngineUIMaskableGraphic");
const SELECTABLE: Shape = Class("UnityEngineUISelectable");

/// An assembly, a namespace in it, and the names there by shape.
type Namespace = (&'static str, &'static str, &'static [(Shape, &'static str)]);

#[rustfmt::skip]
pub(super) const TYPES: &[Namespace] = &[
    ("mscorlib", "System", &[
        (OBJECT, "Array BitConverter Buffer Convert Enum Exception Math Random TimeZoneInfo"),
        (Interface, "IFormatProvider"),
        (Struct, "DateTime DateTimeOffset TimeSpan"),
        (Enum, "DateTimeKind DayOfWeek MidpointRounding StringComparison StringSplitOptions"),
    ]),
    ("mscorlib", "System.Globalization", &[
        (OBJECT, "CultureInfo DateTimeFormatInfo NumberFormatInfo"),
        (Enum, "CompareOptions DateTimeStyles NumberStyles TimeSpanStyles UnicodeCategory"),
    ]),
    ("mscorlib", "System.Text", &[(OBJECT, "Encoding StringBuilder"), (Enum, "NormalizationForm")]),
    ("Cinemachine", "Cinemachine", &[(BEHAVIOUR, "CinemachineDollyCart CinemachineVirtualCamera")]),
    ("System", "System.Diagnostics", &[(OBJECT, "Stopwatch")]),
    ("System", "System.Text.RegularExpressions", &[
        (OBJECT, "Capture GroupCollection MatchCollection Regex"),
        (Class("SystemTextRegularExpressionsCapture"), "Group"),
        (Class("SystemTextRegularExpressionsGroup"), "Match"),
        (Enum, "RegexOptions"),
    ]),
    ("Unity.Postprocessing.Runtime", "UnityEngine.Rendering.PostProcessing", &[
        (BEHAVIOUR, "PostProcessVolume"),
    ]),
    ("Unity.TextMeshPro", "TMPro", &[
        (OBJECT, "TMP_TextInfo"),
        (GRAPHIC, "TMP_Text"),
        (SELECTABLE, "TMP_Dropdown TMP_InputField"),
        (Class("TMProTMP_Text"), "TextMeshPro TextMeshProUGUI"),
        (Enum, "HorizontalAlignmentOptions TextAlignmentOptions TextOverflowModes"),
        (Enum, "VerticalAlignmentOptions"),
    ]),
    ("UnityEngine.AIModule", "UnityEngine.AI", &[
        (OBJECT, "NavMesh NavMeshPath"),
        (BEHAVIOUR, "NavMeshAgent NavMeshObstacle"),
        (Struct, "NavMeshHit"),
        (Enum, "NavMeshPathStatus"),
    ]),
    ("UnityEngine.AnimationModule", "UnityEngine", &[
        (ASSET, "AnimationClip RuntimeAnimatorController"),
        (BEHAVIOUR, "Animator"),
        (Struct, "AnimatorClipInfo AnimatorStateInfo"),
        (Enum, "AnimatorCullingMode AnimatorUpdateMode AvatarIKGoal HumanBodyBones"),
    ]),
    ("UnityEngine.AnimationModule", "UnityEngine.Animations", &[
        (BEHAVIOUR, "AimConstraint LookAtConstraint ParentConstraint PositionConstraint"),
        (BEHAVIOUR, "RotationConstraint ScaleConstraint"),
        (Struct, "ConstraintSource"),
    ]),
    ("UnityEngine.AudioModule", "UnityEngine", &[
        (OBJECT, "AudioSettings"),
        (ASSET, "AudioClip"),
        (BEHAVIOUR, "AudioChorusFilter AudioDistortionFilter AudioEchoFilter AudioHighPassFilter"),
        (BEHAVIOUR, "AudioLowPassFilter AudioReverbFilter AudioReverbZone AudioSource"),
        (Enum, "AudioDataLoadState AudioReverbPreset AudioRolloffMode AudioSourceCurveType"),
        (Enum, "FFTWindow"),
    ]),
    ("UnityEngine.CoreModule", "UnityEngine", &[
        (OBJECT, "AnimationCurve Debug Gradient MaterialPropertyBlock Object Random"),
        (OBJECT, "RendererExtensions Time"),
        (ASSET, "Component GameObject Material Mesh RenderSettings Shader Sprite TextAsset"),
        (ASSET, "Texture"),
        (COMPONENT, "Behaviour MeshFilter OcclusionPortal Renderer Transform"),
        (BEHAVIOUR, "Camera Light ReflectionProbe"),
        (RENDERER, "LineRenderer MeshRenderer SkinnedMeshRenderer SpriteRenderer TrailRenderer"),
        (Class("UnityEngineRenderTexture"), "CustomRenderTexture"),
        (Class("UnityEngineTexture"), "Cubemap RenderTexture Texture2D Texture3D"),
        (Class("UnityEngineTransform"), "RectTransform"),
        (Struct, "Bounds CombineInstance GradientAlphaKey GradientColorKey Keyframe LayerMask"),
        (Struct, "Mathf Matrix4x4 Plane Ray Rect RenderTextureDescriptor Vector2Int Vector3Int"),
        (Enum, "Camera+StereoscopicEye CameraClearFlags CustomRenderTextureUpdateMode"),
        (Enum, "DepthTextureMode FilterMode FogMode GradientMode KeyCode LightRenderMode"),
        (Enum, "LightShadows LightType LineAlignment LineTextureMode MeshTopology"),
        (Enum, "RectTransform+Axis RectTransform+Edge RenderTextureFormat RenderTextureReadWrite"),
        (Enum, "ShadowResolution Space TextureFormat TextureWrapMode WrapMode"),
    ]),
    ("UnityEngine.CoreModule", "UnityEngine.Playables", &[
        (Enum, "DirectorUpdateMode DirectorWrapMode"),
    ]),
    ("UnityEngine.CoreModule", "UnityEngine.Rendering", &[
        (Enum, "AmbientMode IndexFormat ReflectionProbeMode ReflectionProbeRefreshMode"),
        (Enum, "ReflectionProbeTimeSlicingMode ShadowCastingMode"),
    ]),
    ("UnityEngine.DirectorModule", "UnityEngine.Playables", &[(BEHAVIOUR, "PlayableDirector")]),
    ("UnityEngine.InputLegacyModule", "UnityEngine", &[(OBJECT, "Input")]),
    ("UnityEngine.ParticleSystemModule", "UnityEngine", &[
        (COMPONENT, "ParticleSystem"),
        (RENDERER, "ParticleSystemRenderer"),
        (Struct, "ParticleSystem+EmissionModule ParticleSystem+EmitParams"),
        (Struct, "ParticleSystem+MainModule ParticleSystem+MinMaxCurve"),
        (Struct, "ParticleSystem+MinMaxGradient ParticleSystem+Particle"),
        (Struct, "ParticleSystem+ShapeModule"),
        (Enum, "ParticleSystemCurveMode ParticleSystemGradientMode ParticleSystemShapeType"),
        (Enum, "ParticleSystemSimulationSpace ParticleSystemStopBehavior"),
    ]),
    ("UnityEngine.Physics2DModule", "UnityEngine", &[
        (OBJECT, "Collision2D Physics2D"),
        (COMPONENT, "Rigidbody2D"),
        (BEHAVIOUR, "Collider2D Joint2D"),
        (Struct, "RaycastHit2D"),
        (Enum, "ForceMode2D"),
    ]),
    ("UnityEngine.PhysicsModule", "UnityEngine", &[
        (OBJECT, "Collision ControllerColliderHit Physics"),
        (ASSET, "PhysicMaterial"),
        (COMPONENT, "Collider Joint Rigidbody"),
        (BEHAVIOUR, "ConstantForce"),
        (COLLIDER, "BoxCollider CapsuleCollider CharacterController MeshCollider SphereCollider"),
        (Class("UnityEngineJoint"), "ConfigurableJoint FixedJoint HingeJoint SpringJoint"),
        (Struct, "ContactPoint JointDrive JointLimits JointMotor JointSpring RaycastHit"),
        (Struct, "WheelFrictionCurve"),
        (Enum, "CollisionDetectionMode CollisionFlags ConfigurableJointMotion ForceMode"),
        (Enum, "PhysicMaterialCombine QueryTriggerInteraction RigidbodyConstraints"),
        (Enum, "RigidbodyInterpolation"),
    ]),
    ("UnityEngine.TextRenderingModule", "UnityEngine", &[
        (Enum, "FontStyle HorizontalWrapMode TextAnchor VerticalWrapMode"),
    ]),
    ("UnityEngine.UI", "UnityEngine.UI", &[
        (OBJECT, "LayoutRebuilder"),
        (BEHAVIOUR, "AspectRatioFitter ContentSizeFitter Graphic LayoutElement LayoutGroup Mask"),
        (BEHAVIOUR, "ScrollRect Selectable Shadow ToggleGroup"),
        (GRAPHIC, "Image RawImage Text"),
        (SELECTABLE, "Button Dropdown InputField Scrollbar Slider Toggle"),
        (Class("UnityEngineUIGraphic"), "MaskableGraphic"),
        (Class("UnityEngineUIHorizontalOrVerticalLayoutGroup"), "HorizontalLayoutGroup"),
        (Class("UnityEngineUIHorizontalOrVerticalLayoutGroup"), "VerticalLayoutGroup"),
        (Class("UnityEngineUILayoutGroup"), "GridLayoutGroup HorizontalOrVerticalLayoutGroup"),
        (Class("UnityEngineUIShadow"), "Outline"),
        (Struct, "ColorBlock"),
        (Enum, "AspectRatioFitter+AspectMode ContentSizeFitter+FitMode Image+FillMethod"),
        (Enum, "Image+Type Selectable+Transition"),
    ]),
    ("UnityEngine.UIModule", "UnityEngine", &[
        (COMPONENT, "CanvasRenderer"),
        (BEHAVIOUR, "Canvas CanvasGroup"),
    ]),
    ("UnityEngine.VehiclesModule", "UnityEngine", &[
        (COLLIDER, "WheelCollider"),
        (Struct, "WheelHit"),
    ]),
    ("VRC.Dynamics", "VRC.Dynamics", &[
        (OBJECT, "ContactReceiverProxy ContactSenderProxy"),
        (Struct, "ContactEnterInfo ContactExitInfo PhysBoneGrabbedInfo PhysBonePosedInfo"),
        (Struct, "PhysBoneReleasedInfo PhysBoneUnPosedInfo VRCConstraintSource"),
        (Struct, "VRCConstraintSourceKeyableList"),
        (Enum, "ContactBase+ShapeType DynamicsUsage DynamicsUsageFlags"),
        (Enum, "VRCConstraintBase+WorldUpType VRCPhysBoneBase+AdvancedBool"),
        (Enum, "VRCPhysBoneBase+ImmobileType VRCPhysBoneBase+LimitType"),
    ]),
    ("VRC.SDK3.Dynamics.Constraint", "VRC.SDK3.Dynamics.Constraint.Components", &[
        (BEHAVIOUR, "VRCAimConstraint VRCLookAtConstraint VRCParentConstraint"),
        (BEHAVIOUR, "VRCPositionConstraint VRCRotationConstraint VRCScaleConstraint"),
    ]),
    ("VRC.SDK3.Dynamics.Contact", "VRC.SDK3.Dynamics.Contact.Components", &[
        (BEHAVIOUR, "VRCContactReceiver VRCContactSender"),
    ]),
    ("VRC.SDK3.Dynamics.PhysBone", "VRC.SDK3.Dynamics.PhysBone.Components", &[
        (BEHAVIOUR, "VRCPhysBone"),
    ]),
    ("VRC.Udon", "VRC.Udon", &[(BEHAVIOUR, "UdonBehaviour")]),
    ("VRC.Udon.Common", "VRC.Udon.Common", &[
        (OBJECT, "UdonGameObjectComponentHeapReference"),
        (Struct, "DeserializationResult SerializationResult UdonInputEventArgs"),
        (Enum, "HandType UdonInputEventType"),
    ]),
    ("VRC.Udon.Common", "VRC.Udon.Common.Enums", &[(Enum, "EventTiming")]),
    ("VRC.Udon.Common", "VRC.Udon.Common.Interfaces", &[
        (Interface, "IUdonEventReceiver"),
        (Enum, "NetworkEventTarget"),
    ]),
    ("VRCEconomy", "VRC.Economy", &[
        (OBJECT, "Store"),
        (ASSET, "UdonProduct"),
        (Interface, "IProduct"),
    ]),
    ("VRCSDK3", "VRC.SDK3", &[(OBJECT, "ControllerColliderPlayerHit")]),
    ("VRCSDK3", "VRC.SDK3.Components", &[
        (OBJECT, "VRCOpenMenu VRCTMPDropdownExtension"),
        (BEHAVIOUR, "VRCAvatarPedestal VRCCameraDollyAnimation VRCCameraDollyPath"),
        (BEHAVIOUR, "VRCCameraDollyPathPoint VRCMirrorReflection VRCObjectPool VRCObjectSync"),
        (BEHAVIOUR, "VRCPortalMarker VRCStation"),
        (SELECTABLE, "VRCUrlInputField"),
        (Class("VRCSDKBaseVRC_Pickup"), "VRCPickup"),
        (Enum, "MirrorClearFlags VRCCameraDollyAnimation+VRCCameraAnchorMode"),
        (Enum, "VRCCameraDollyAnimation+VRCCameraDollyCaptureType"),
        (Enum, "VRCCameraDollyAnimation+VRCCameraDollyLoopType"),
        (Enum, "VRCCameraDollyAnimation+VRCCameraDollyPathType"),
        (Enum, "VRCCameraDollyAnimation+VRCCameraFocusMode"),
    ]),
    ("VRCSDK3", "VRC.SDK3.Components.Video", &[(Enum, "VideoError")]),
    ("VRCSDK3", "VRC.SDK3.Data", &[
        (OBJECT, "DataDictionary DataList VRCJson"),
        (Struct, "DataToken"),
        (Enum, "DataError JsonExportType TokenType"),
    ]),
    ("VRCSDK3", "VRC.SDK3.Image", &[
        (OBJECT, "TextureInfo VRCImageDownloader"),
        (Interface, "IVRCImageDownload"),
        (Enum, "VRCImageDownloadError VRCImageDownloadState"),
    ]),
    ("VRCSDK3", "VRC.SDK3.Midi", &[
        (OBJECT, "MidiData MidiData+MidiBlock MidiData+MidiTrack"),
        (BEHAVIOUR, "VRCMidiPlayer"),
    ]),
    ("VRCSDK3", "VRC.SDK3.Network", &[(OBJECT, "Stats")]),
    ("VRCSDK3", "VRC.SDK3.Persistence", &[
        (OBJECT, "PlayerData"),
        (Struct, "PlayerData+Info"),
        (Enum, "PlayerData+State"),
    ]),
    ("VRCSDK3", "VRC.SDK3.Platform", &[(Struct, "ScreenUpdateData"), (Enum, "ScreenUpdateType")]),
    ("VRCSDK3", "VRC.SDK3.Rendering", &[
        (OBJECT, "VRCAsyncGPUReadback VRCAsyncGPUReadbackRequest VRCCameraSettings"),
        (OBJECT, "VRCQualitySettings"),
        (Enum, "VRCCameraMode"),
    ]),
    ("VRCSDK3", "VRC.SDK3.StringLoading", &[
        (OBJECT, "VRCStringDownloader"),
        (Interface, "IVRCStringDownload"),
    ]),
    ("VRCSDK3", "VRC.SDK3.UdonNetworkCalling", &[(OBJECT, "NetworkCalling")]),
    ("VRCSDK3", "VRC.SDK3.Video.Components.Base", &[(BEHAVIOUR, "BaseVRCVideoPlayer")]),
    ("VRCSDKBase", "VRC.SDKBase", &[
        (OBJECT, "InputManager Networking Utilities VRCDroneApi VRCGraphics VRCPlayerApi"),
        (OBJECT, "VRCRenderTexture VRCShader VRCUrl"),
        (BEHAVIOUR, "VRCCustomAction VRC_Pickup"),
        (Struct, "VRCPlayerApi+TrackingData"),
        (Enum, "VRCInputMethod VRCPlayerApi+TrackingDataType VRCStation+Mobility"),
        (Enum, "VRC_Pickup+AutoHoldMode VRC_Pickup+PickupHand VRC_Pickup+PickupOrientation"),
        (Enum, "VRC_SceneDescriptor+SpawnOrientation"),
    ]),
    ("VRCSDKBase", "VRC.SDKBase.Platform", &[(Enum, "VRCOrientation")]),
];

/// Classes and the interfaces that they implement, by mangled name.
pub(super) const IMPLEMENTATIONS: &[(&str, &str)] = &[
    ("SystemGlobalizationCultureInfo", "SystemIFormatProvider"),
    ("SystemGlobalizationDateTimeFormatInfo", "SystemIFormatProvider"),
    ("SystemGlobalizationNumberFormatInfo", "SystemIFormatProvider"),
    ("VRCEconomyUdonProduct", "VRCEconomyIProduct"),
    ("VRCUdonUdonBehaviour", "VRCUdonCommonInterfacesIUdonEventReceiver"),
];
