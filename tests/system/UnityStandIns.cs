// Just enough of UnityEngine's signatures to compile the Unity layer. Nothing here runs.
#pragma warning disable 67, 649
using System;

namespace UnityEngine
{
    enum RuntimeInitializeLoadType { SubsystemRegistration, BeforeSceneLoad }
    enum RuntimePlatform { OSXPlayer }
    class RuntimeInitializeOnLoadMethodAttribute : Attribute { public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType when) { } }
    static class Application
    {
        public static string dataPath, streamingAssetsPath, persistentDataPath;
        public static RuntimePlatform platform;
        public static void Quit(int code) { }
    }
    static class Time { public static float fixedDeltaTime, timeScale; }
    static class Debug
    {
        public static void Log(object message) { }
        public static void LogWarning(object message) { }
        public static void LogError(object message) { }
    }
    class Object { public static void DontDestroyOnLoad(Object target) { } }
    class MonoBehaviour : Object { }
    class GameObject : Object
    {
        public GameObject(string name) { }
        public T AddComponent<T>() where T : MonoBehaviour => null;
        public void SetActive(bool isActive) { }
    }
    static class Mathf { public static float Min(float a, float b) => a; }
    static class Screen { public static int width, height; }
    struct Color { public static Color black, white; }
    struct Rect { public Rect(float x, float y, float width, float height) { } }
    class Texture2D { public static Texture2D whiteTexture; }
    class GUIStyleState { public Color textColor; }
    class GUIStyle { public bool richText; public int fontSize; public GUIStyleState normal; }
    static class GUI
    {
        public static int depth;
        public static Color color;
        public static void DrawTexture(Rect place, Texture2D image) { }
        public static void Label(Rect place, string text, GUIStyle style) { }
        public static bool Button(Rect place, string text) => false;
    }
}

namespace UnityEngine.SceneManagement
{
    enum LoadSceneMode { Single }
    struct Scene { public GameObject[] GetRootGameObjects() => null; }
    static class SceneManager { public static event Action<Scene, LoadSceneMode> sceneLoaded; }
}
