using System;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace GameDataValidation
{
    /// <summary>Drawn with IMGUI and no asset, because it must work when nothing else does.</summary>
    sealed class FatalScreen : MonoBehaviour
    {
        // The text's 80 columns and 40 lines, with margins and the row that says how to quit.
        const float Columns = 82, Lines = 44, LetterWidth = 0.62f, LineHeight = 1.2f;

        // A player who presses buttons to skip the splash screen must still get to see this one.
        const float SecondsBeforeInput = 1;

        // For when no input works: long enough to read the screen and to photograph it.
        const float SecondsBeforeQuitting = 300;

        // Loading, or a machine that slept, makes one long frame in which nobody saw the screen.
        const float LongestFrameSeconds = 0.25f;

        string text;
        double secondsShown;

        static float FontSize => Math.Min(Screen.height / (Lines * LineHeight), Screen.width / (Columns * LetterWidth));

        static Rect QuitButton => new Rect(FontSize, Screen.height - 2.5f * FontSize, 6 * FontSize, 2 * FontSize);

        public static void Show(string text)
        {
            if (Application.isBatchMode && !Application.isEditor)
                Quit(); // nobody is looking, and the log has the text
            var holder = new GameObject("Fatal config");
            DontDestroyOnLoad(holder);
            holder.AddComponent<FatalScreen>().text = text;
            Time.timeScale = 0;
            if (!Application.isEditor)
                Application.runInBackground = true; // or the countdown would stop in a window that never gets the focus
        }

        void OnEnable() => SceneManager.sceneLoaded += Halt;

        void OnDisable() => SceneManager.sceneLoaded -= Halt;

        static void Halt(Scene scene, LoadSceneMode mode)
        {
            foreach (var root in scene.GetRootGameObjects())
                root.SetActive(false);
        }

        // After the first scene's Awake methods, which may have set up the input and captured the mouse.
        void Start()
        {
            Cursor.lockState = CursorLockMode.None;
            Cursor.visible = true;
            QuitInput.Prepare();
        }

        void Update()
        {
            secondsShown += Math.Min(Time.unscaledDeltaTime, LongestFrameSeconds);
            if (secondsShown >= SecondsBeforeQuitting && !Application.isEditor)
                Quit();
            else if (secondsShown >= SecondsBeforeInput && QuitInput.WasPressed(QuitButton))
                Quit();
        }

        void OnGUI()
        {
            float size = FontSize;
            var style = new GUIStyle { richText = false, fontSize = (int)size };
            style.normal.textColor = Color.white;
            GUI.depth = int.MinValue;
            GUI.color = Color.black;
            GUI.DrawTexture(new Rect(0, 0, Screen.width, Screen.height), Texture2D.whiteTexture);
            GUI.color = Color.white;
            GUI.Label(new Rect(size, size, Screen.width - size, Screen.height - size), text, style);
            var button = QuitButton;
            GUI.Label(new Rect(button.xMax + size, button.y + size / 2, Screen.width, button.height), WaysOut(), style);
            if (GUI.Button(button, "Quit", new GUIStyle(GUI.skin.button) { fontSize = (int)size }))
                Quit();
        }

        string WaysOut()
        {
            const string press = "Or press Esc or a gamepad's A button.";
            int seconds = (int)Math.Ceiling(Math.Max(SecondsBeforeQuitting - secondsShown, 0));
            return Application.isEditor ? press : $"{press} The game quits in {seconds / 60}:{seconds % 60:00}.";
        }

        static void Quit()
        {
#if UNITY_EDITOR
            UnityEditor.EditorApplication.isPlaying = false; // the Editor ignores Application.Quit
#else
            Application.Quit(1);
#endif
        }
    }
}
