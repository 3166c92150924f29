// The parts of Unity that the package uses, with the same signatures, and just enough behaviour for Player.cs to run it.
// A part exists only under the symbols with which Unity lets a package use it.
using System;
using System.Collections.Generic;

/// <summary>What goes into the stand-ins, and what comes out.</summary>
public static class World
{
    public static UnityEngine.Object Resource;
    public static string Pressed;
    public static UnityEngine.Vector2 Mouse; // from the top left, as things are drawn
    public static UnityEngine.Rect Button;
    public static int? ExitCode;
    public static readonly List<UnityEngine.MonoBehaviour> Behaviours = new List<UnityEngine.MonoBehaviour>();
    public static readonly List<string> Log = new List<string>(), Labels = new List<string>();
}

namespace UnityEngine
{
    public enum RuntimeInitializeLoadType { SubsystemRegistration, BeforeSceneLoad }
    public enum RuntimePlatform { LinuxPlayer, OSXPlayer }
    public enum LogType { Error, Warning, Log }
    public enum LogOption { None, NoStacktrace }
    public enum CursorLockMode { None, Locked }
    public class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public readonly RuntimeInitializeLoadType loadType;
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) => this.loadType = loadType;
    }
    public class CreateAssetMenuAttribute : Attribute { public string fileName, menuName; }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public static class Application
    {
        public static string dataPath, streamingAssetsPath, persistentDataPath;
        public static RuntimePlatform platform;
        public static bool isBatchMode, isEditor, runInBackground;
        public static void Quit(int code) => World.ExitCode = isEditor ? World.ExitCode : code;
    }
    public static class Resources
    {
        public static T Load<T>(string path) where T : Object => path == "GameDataSettings" ? World.Resource as T : null;
    }
    public static class Time { public static float fixedDeltaTime, unscaledDeltaTime, timeScale = 1; }
    public static class Cursor { public static CursorLockMode lockState; public static bool visible; }
    public static class Debug
    {
        public static void LogFormat(LogType type, LogOption option, Object context, string format, params object[] args) =>
            World.Log.Add(string.Format(format, args) + (option == LogOption.NoStacktrace ? "" : "\n(stack trace)"));
        public static void LogException(Exception error) => World.Log.Add(error.ToString());
    }
    public class Object { public static void DontDestroyOnLoad(Object target) { } }
    public class ScriptableObject : Object { }
    public class MonoBehaviour : Object { }
    public class GameObject : Object
    {
        public bool activeSelf = true;
        public GameObject(string name) { }
        public T AddComponent<T>() where T : MonoBehaviour
        {
            var behaviour = Activator.CreateInstance<T>();
            World.Behaviours.Add(behaviour);
            return behaviour;
        }
        public void SetActive(bool isActive) => activeSelf = isActive;
    }
    public static class Screen { public static int width = 1280, height = 800; }
    public struct Color { public static Color black, white; }
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
    }
    public struct Rect
    {
        public float x, y, width, height;
        public Rect(float x, float y, float width, float height) { this.x = x; this.y = y; this.width = width; this.height = height; }
        public float xMax => x + width;
        public bool Contains(Vector2 point) => point.x >= x && point.x < xMax && point.y >= y && point.y < y + height;
    }
    public class Texture2D { public static Texture2D whiteTexture; }
    public class GUIStyleState { public Color textColor; }
    public class GUIStyle
    {
        public bool richText;
        public int fontSize;
        public GUIStyleState normal = new GUIStyleState();
        public GUIStyle() { }
        public GUIStyle(GUIStyle other) { }
    }
    public class GUISkin { public GUIStyle button; }
    public static class GUI
    {
        public static int depth;
        public static Color color;
        public static GUISkin skin = new GUISkin();
        public static void DrawTexture(Rect place, Texture2D image) { }
        public static void Label(Rect place, string text, GUIStyle style) => World.Labels.Add(text);
        public static bool Button(Rect place, string text, GUIStyle style)
        {
            World.Button = place;
#if ENABLE_LEGACY_INPUT_MANAGER
            return World.Pressed == "mouse" && place.Contains(World.Mouse);
#else
            return false;
#endif
        }
    }
#if ENABLE_LEGACY_INPUT_MANAGER
    public enum KeyCode { Escape = 27, JoystickButton0 = 330, JoystickButton16 = 346, JoystickButton19 = 349 }
    public static class Input
    {
        public static bool GetKeyDown(KeyCode key) =>
            (key == KeyCode.Escape && World.Pressed == "escape") ||
            (key == KeyCode.JoystickButton16 && World.Pressed == "gamepad") ||
            (key == KeyCode.JoystickButton0 && World.Pressed == "joystick");
    }
#endif
}

namespace UnityEngine.Scripting
{
    [AttributeUsage(AttributeTargets.Assembly)]
    public class AlwaysLinkAssemblyAttribute : Attribute { }
}

namespace UnityEngine.SceneManagement
{
    public enum LoadSceneMode { Single }
    public struct Scene
    {
        public GameObject Root;
        public GameObject[] GetRootGameObjects() => new[] { Root };
    }
    public static class SceneManager
    {
        public static event Action<Scene, LoadSceneMode> sceneLoaded;
        public static void Load(Scene scene) => sceneLoaded?.Invoke(scene, LoadSceneMode.Single);
    }
}

#if UNITY_EDITOR
namespace UnityEditor
{
    public static class EditorApplication { public static bool isPlaying { set => World.ExitCode = value ? World.ExitCode : 0; } }
}
#endif

#if GAMEDATA_HAS_INPUT_SYSTEM
namespace UnityEngine.InputSystem
{
    public class InputSettings
    {
        public enum UpdateMode { ProcessEventsInDynamicUpdate, ProcessEventsInFixedUpdate }

        // A player gets the harder case, in which stopping time stops the input.
        public UpdateMode updateMode = Application.isEditor ? UpdateMode.ProcessEventsInDynamicUpdate : UpdateMode.ProcessEventsInFixedUpdate;
    }
    public static class InputSystem { public static InputSettings settings = new InputSettings(); }
    public class ButtonControl
    {
        readonly string name;
        public ButtonControl(string name = "") => this.name = name;
        public bool wasPressedThisFrame =>
            World.Pressed == name && InputSystem.settings.updateMode == InputSettings.UpdateMode.ProcessEventsInDynamicUpdate;
    }
    public class Vector2Control { public Vector2 ReadValue() => new Vector2(World.Mouse.x, Screen.height - World.Mouse.y); }

    // Only the device that is being pressed is plugged in.
    public class Keyboard
    {
        public static Keyboard current => World.Pressed == "escape" ? new Keyboard() : null;
        public ButtonControl escapeKey = new ButtonControl("escape");
    }
    public class Joystick
    {
        public static Joystick current => World.Pressed == "joystick" ? new Joystick() : null;
        public ButtonControl trigger = new ButtonControl("joystick");
    }
    public class Pointer
    {
        public static Pointer current => World.Pressed == "mouse" ? new Pointer() : null;
        public ButtonControl press = new ButtonControl("mouse");
        public Vector2Control position = new Vector2Control();
    }
    public class Gamepad
    {
        public static IReadOnlyList<Gamepad> all => World.Pressed == "gamepad" ? new[] { new Gamepad() } : new Gamepad[0];
        public ButtonControl buttonSouth = new ButtonControl("gamepad"), buttonEast = new ButtonControl(),
            buttonWest = new ButtonControl(), buttonNorth = new ButtonControl(), startButton = new ButtonControl();
    }
}
#endif
