using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using GameDataValidation;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

/// <summary>Stands in for Unity's start-up and frames. Takes a request as JSON on standard input, and prints what happened.</summary>
static partial class Player
{
    const BindingFlags Any = BindingFlags.Static | BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
    const float FrameSeconds = 0.125f, LoadingSeconds = 1000, LongestRunSeconds = 400;

    sealed class SettingsWithCode : GameDataSettings
    {
        public string ticksPerSecond = null;

        protected override void Configure(BootOptions options) => options.SetFact("fixedDeltaTime", 1.0 / int.Parse(ticksPerSecond));
    }

    static void Main()
    {
        var request = JObject.Parse(new StreamReader(Console.OpenStandardInput(), Encoding.UTF8).ReadToEnd());
        SetUp(request);
        var package = typeof(GameDataBoot).Assembly;
        var callbacks =
            from method in package.GetTypes().SelectMany(type => type.GetMethods(Any))
            let when = method.GetCustomAttribute<RuntimeInitializeOnLoadMethodAttribute>()
            where when != null
            orderby when.loadType
            select method;
        foreach (var callback in callbacks)
            callback.Invoke(null, null);
        Send("OnEnable");
        var scene = new Scene { Root = new GameObject("Menu") };
        Cursor.lockState = CursorLockMode.Locked;
        SceneManager.Load(scene);
        Send("Start");
        StartGame();
        float seconds = RunFrames(request);
        var boot = GameDataBoot.Result;
        var answer = new
        {
            screen = boot.Screen,
            texts = boot.CanBoot && boot.IsSupported ? boot.Texts : null,
            log = World.Log,
            labels = World.Labels,
            exitCode = World.ExitCode,
            seconds,
            isRunning = scene.Root.activeSelf && Time.timeScale == 1,
            hasCursor = Cursor.visible && Cursor.lockState == CursorLockMode.None,
            isAlwaysLinked = package.IsDefined(typeof(UnityEngine.Scripting.AlwaysLinkAssemblyAttribute)),
        };
        using (var output = new StreamWriter(Console.OpenStandardOutput()))
            output.Write(JsonConvert.SerializeObject(answer));
    }

    /// <summary>The game's own code, if a test gives any.</summary>
    static partial void StartGame();

    static void SetUp(JObject request)
    {
#if UNITY_EDITOR
        Application.isEditor = true;
#endif
        Application.platform = (bool?)request["mac"] == true ? RuntimePlatform.OSXPlayer : RuntimePlatform.LinuxPlayer;
        Application.isBatchMode = (bool?)request["batch"] == true;
        Application.dataPath = Path.GetFullPath("game/Data");
        Application.streamingAssetsPath = Path.GetFullPath("game/Data/StreamingAssets");
        Application.persistentDataPath = Path.GetFullPath("home");
        Time.fixedDeltaTime = 0.02f;
        if (request["settings"] is JObject settings)
            World.Resource = settings["ticksPerSecond"] == null ? settings.ToObject<GameDataSettings>() : settings.ToObject<SettingsWithCode>();
    }

    /// <summary>Until the game quits. The request's `press` is made once, after `at` seconds.</summary>
    static float RunFrames(JObject request)
    {
        float seconds = 0;
        for (; World.ExitCode == null && seconds < LongestRunSeconds; seconds += FrameSeconds)
        {
            Time.unscaledDeltaTime = seconds == 0 ? LoadingSeconds : FrameSeconds;
            World.Pressed = seconds == (float?)request["at"] ? (string)request["press"] : null;
            float y = World.Button.y + 1;
            World.Mouse = new Vector2(World.Button.x + 1, (bool?)request["miss"] == true ? Screen.height - y : y);
            World.Labels.Clear();
            Send("Update");
            Send("OnGUI");
        }
        return seconds;
    }

    static void Send(string message)
    {
        foreach (var behaviour in World.Behaviours)
            behaviour.GetType().GetMethod(message, Any)?.Invoke(behaviour, null);
    }
}
