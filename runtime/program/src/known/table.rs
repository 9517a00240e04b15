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
    ("System", "System.Diagnostics", &[(OBJECT, "Stopwatch")]),
    ("System", "System.Text.RegularExpressions", &[
        (OBJECT, "Capture GroupCollection MatchCollection Regex"),
        (Class("SystemTextRegularExpressionsCapture"), "Group"),
        (Class("SystemTextRegularExpressionsGroup"), "Match"),
        (Enum, "RegexOptions"),
    ]),
    ("UnityEngine.CoreModule", "UnityEngine", &[
        (OBJECT, "AnimationCurve Debug Gradient MaterialPropertyBlock Object Random Time"),
        (ASSET, "Component GameObject Material Mesh Shader Sprite TextAsset Texture"),
        (COMPONENT, "Behaviour MeshFilter Renderer Transform"),
        (BEHAVIOUR, "Camera Light ReflectionProbe"),
        (RENDERER, "LineRenderer MeshRenderer SkinnedMeshRenderer SpriteRenderer TrailRenderer"),
        (Class("UnityEngineTransform"), "RectTransform"),
        (Class("UnityEngineTexture"), "Cubemap RenderTexture Texture2D Texture3D"),
        (Class("UnityEngineRenderTexture"), "CustomRenderTexture"),
        (Struct, "Bounds Keyframe LayerMask Mathf Matrix4x4 Plane Ray Rect"),
        (Struct, "RenderTextureDescriptor Vector2Int Vector3Int"),
        (Enum, "CameraClearFlags CustomRenderTextureUpdateMode FilterMode KeyCode LightShadows"),
        (Enum, "LightType MeshTopology RectTransform+Axis RenderTextureFormat Space"),
        (Enum, "TextureFormat TextureWrapMode WrapMode"),
    ]),
    ("UnityEngine.CoreModule", "UnityEngine.Rendering", &[
        (Enum, "ReflectionProbeMode ReflectionProbeRefreshMode ShadowCastingMode"),
    ]),
    ("UnityEngine.PhysicsModule", "UnityEngine", &[
        (OBJECT, "Collision ControllerColliderHit Physics"),
        (ASSET, "PhysicMaterial"),
        (COMPONENT, "Collider Joint Rigidbody"),
        (COLLIDER, "BoxCollider CapsuleCollider CharacterController MeshCollider SphereCollider"),
        (Class("UnityEngineJoint"), "ConfigurableJoint FixedJoint HingeJoint SpringJoint"),
        (Struct, "ContactPoint RaycastHit"),
        (Enum, "CollisionDetectionMode ForceMode QueryTriggerInteraction RigidbodyConstraints"),
    ]),
    ("UnityEngine.Physics2DModule", "UnityEngine", &[
        (OBJECT, "Collision2D Physics2D"),
        (COMPONENT, "Rigidbody2D"),
        (BEHAVIOUR, "Collider2D Joint2D"),
        (Struct, "RaycastHit2D"),
    ]),
    ("UnityEngine.AnimationModule", "UnityEngine", &[
        (ASSET, "AnimationClip RuntimeAnimatorController"),
        (BEHAVIOUR, "Animator"),
        (Struct, "AnimatorStateInfo"),
        (Enum, "HumanBodyBones"),
    ]),
    ("UnityEngine.AnimationModule", "UnityEngine.Animations", &[
        (BEHAVIOUR, "LookAtConstraint ParentConstraint PositionConstraint RotationConstraint"),
        (Struct, "ConstraintSource"),
    ]),
    ("UnityEngine.AudioModule", "UnityEngine", &[
        (ASSET, "AudioClip"),
        (BEHAVIOUR, "AudioEchoFilter AudioHighPassFilter AudioLowPassFilter AudioSource"),
        (Enum, "AudioRolloffMode AudioSourceCurveType"),
    ]),
    ("UnityEngine.ParticleSystemModule", "UnityEngine", &[
        (COMPONENT, "ParticleSystem"),
        (Struct, "ParticleSystem+EmissionModule ParticleSystem+MainModule"),
        (Struct, "ParticleSystem+MinMaxCurve ParticleSystem+Particle"),
    ]),
    ("UnityEngine.InputLegacyModule", "UnityEngine", &[(OBJECT, "Input")]),
    ("UnityEngine.AIModule", "UnityEngine.AI", &[
        (OBJECT, "NavMesh NavMeshPath"),
        (BEHAVIOUR, "NavMeshAgent NavMeshObstacle"),
        (Struct, "NavMeshHit"),
    ]),
    ("UnityEngine.DirectorModule", "UnityEngine.Playables", &[(BEHAVIOUR, "PlayableDirector")]),
    ("UnityEngine.UIModule", "UnityEngine", &[
        (COMPONENT, "CanvasRenderer"),
        (BEHAVIOUR, "Canvas CanvasGroup"),
    ]),
    ("UnityEngine.UI", "UnityEngine.UI", &[
        (BEHAVIOUR, "AspectRatioFitter Graphic LayoutElement ScrollRect Selectable ToggleGroup"),
        (Class("UnityEngineUIGraphic"), "MaskableGraphic"),
        (GRAPHIC, "Image RawImage Text"),
        (SELECTABLE, "Button Dropdown InputField Scrollbar Slider Toggle"),
        (Struct, "ColorBlock"),
    ]),
    ("Unity.TextMeshPro", "TMPro", &[
        (GRAPHIC, "TMP_Text"),
        (Class("TMProTMP_Text"), "TextMeshPro TextMeshProUGUI"),
        (SELECTABLE, "TMP_Dropdown TMP_InputField"),
        (Enum, "TextAlignmentOptions"),
    ]),
    ("Unity.Postprocessing.Runtime", "UnityEngine.Rendering.PostProcessing", &[
        (BEHAVIOUR, "PostProcessVolume"),
    ]),
    ("VRCSDKBase", "VRC.SDKBase", &[
        (OBJECT, "InputManager Networking Utilities VRCDroneApi VRCGraphics VRCPlayerApi"),
        (OBJECT, "VRCShader VRCUrl"),
        (BEHAVIOUR, "VRC_Pickup"),
        (Struct, "VRCPlayerApi+TrackingData"),
        (Enum, "VRCInputMethod VRCPlayerApi+TrackingDataType VRCStation+Mobility"),
        (Enum, "VRC_Pickup+AutoHoldMode VRC_Pickup+PickupHand VRC_Pickup+PickupOrientation"),
        (Enum, "VRC_SceneDescriptor+SpawnOrientation"),
    ]),
    ("VRCSDK3", "VRC.SDK3.Components", &[
        (BEHAVIOUR, "VRCAvatarPedestal VRCMirrorReflection VRCObjectPool VRCObjectSync"),
        (BEHAVIOUR, "VRCPortalMarker VRCStation"),
        (Class("VRCSDKBaseVRC_Pickup"), "VRCPickup"),
        (SELECTABLE, "VRCUrlInputField"),
    ]),
    ("VRCSDK3", "VRC.SDK3.Components.Video", &[(Enum, "VideoError")]),
    ("VRCSDK3", "VRC.SDK3.Video.Components.Base", &[(BEHAVIOUR, "BaseVRCVideoPlayer")]),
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
    ("VRCSDK3", "VRC.SDK3.StringLoading", &[
        (OBJECT, "VRCStringDownloader"),
        (Interface, "IVRCStringDownload"),
    ]),
    ("VRCSDK3", "VRC.SDK3.Persistence", &[
        (OBJECT, "PlayerData"),
        (Struct, "PlayerData+Info"),
        (Enum, "PlayerData+State"),
    ]),
    ("VRCSDK3", "VRC.SDK3.Rendering", &[
        (OBJECT, "VRCAsyncGPUReadback VRCAsyncGPUReadbackRequest VRCCameraSettings"),
    ]),
    ("VRCSDK3", "VRC.SDK3.UdonNetworkCalling", &[(OBJECT, "NetworkCalling")]),
    ("VRCEconomy", "VRC.Economy", &[(OBJECT, "Store"), (ASSET, "UdonProduct"), (Interface, "IProduct")]),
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
];

/// Classes and the interfaces that they implement, by mangled name.
pub(super) const IMPLEMENTATIONS: &[(&str, &str)] = &[
    ("SystemGlobalizationCultureInfo", "SystemIFormatProvider"),
    ("SystemGlobalizationDateTimeFormatInfo", "SystemIFormatProvider"),
    ("SystemGlobalizationNumberFormatInfo", "SystemIFormatProvider"),
    ("VRCEconomyUdonProduct", "VRCEconomyIProduct"),
    ("VRCUdonUdonBehaviour", "VRCUdonCommonInterfacesIUdonEventReceiver"),
];
