using UnityEngine;
using UnityEngine.SceneManagement;

namespace GameData
{
    /// <summary>Drawn with IMGUI and no asset, because it must work when nothing else does.</summary>
    sealed class FatalScreen : MonoBehaviour
    {
        const float LinesOfText = 42, LineHeight = 1.2f, ColumnsOfText = 82, LetterWidth = 0.62f;

        string text;

        public static void Show(string text)
        {
            var holder = new GameObject("Fatal config");
            DontDestroyOnLoad(holder);
            holder.AddComponent<FatalScreen>().text = text;
            Time.timeScale = 0;
        }

        void OnEnable() => SceneManager.sceneLoaded += Halt;

        void OnDisable() => SceneManager.sceneLoaded -= Halt;

        static void Halt(Scene scene, LoadSceneMode mode)
        {
            foreach (var root in scene.GetRootGameObjects())
                root.SetActive(false);
        }

        void OnGUI()
        {
            float size = Mathf.Min(Screen.height / (LinesOfText * LineHeight), Screen.width / (ColumnsOfText * LetterWidth));
            var style = new GUIStyle { richText = false, fontSize = (int)size };
            style.normal.textColor = Color.white;
            GUI.depth = int.MinValue;
            GUI.color = Color.black;
            GUI.DrawTexture(new Rect(0, 0, Screen.width, Screen.height), Texture2D.whiteTexture);
            GUI.color = Color.white;
            GUI.Label(new Rect(size, size, Screen.width - size, Screen.height - size), text, style);
            if (GUI.Button(new Rect(Screen.width - 110, 10, 100, 30), "Quit"))
                Application.Quit(1);
        }
    }
}
