// Active Input Handling can name the Input System in a project that does not have its package.
#if ENABLE_INPUT_SYSTEM && GAMEDATA_HAS_INPUT_SYSTEM
#define USE_INPUT_SYSTEM
#endif

using UnityEngine;
#if USE_INPUT_SYSTEM
using UnityEngine.InputSystem;
#endif

namespace GameDataValidation
{
    /// <summary>
    /// Whether the player asks to leave the fatal screen, through each kind of input that the project has turned on.
    /// Escape is the only key, so that taking a screenshot or switching windows never closes the screen.
    /// </summary>
    static class QuitInput
    {
        public static void Prepare()
        {
#if USE_INPUT_SYSTEM && !UNITY_EDITOR
            // With time stopped there is no fixed update, and the game's own code no longer makes manual ones.
            // In the Editor this would change the project's settings asset.
            InputSystem.settings.updateMode = InputSettings.UpdateMode.ProcessEventsInDynamicUpdate;
#endif
        }

        /// <param name="button">Where the Quit button is drawn.</param>
        public static bool WasPressed(Rect button)
        {
#if USE_INPUT_SYSTEM
            if (WasPressedInInputSystem(button))
                return true;
#endif
#if ENABLE_LEGACY_INPUT_MANAGER
            if (WasPressedInInputManager())
                return true;
#endif
            return false;
        }

#if USE_INPUT_SYSTEM
        /// <summary>OnGUI gets no input from the Input System, so a click on the button is found here too.</summary>
        static bool WasPressedInInputSystem(Rect button)
        {
            if (Keyboard.current != null && Keyboard.current.escapeKey.wasPressedThisFrame)
                return true;
            if (Joystick.current != null && Joystick.current.trigger.wasPressedThisFrame)
                return true;
            foreach (var pad in Gamepad.all)
                foreach (var control in new[] { pad.buttonSouth, pad.buttonEast, pad.buttonWest, pad.buttonNorth, pad.startButton })
                    if (control.wasPressedThisFrame)
                        return true;
            if (Pointer.current == null || !Pointer.current.press.wasPressedThisFrame)
                return false;
            var fromBottom = Pointer.current.position.ReadValue();
            return button.Contains(new Vector2(fromBottom.x, Screen.height - fromBottom.y));
        }
#endif

#if ENABLE_LEGACY_INPUT_MANAGER
        /// <summary>Which number a gamepad's button has depends on the pad and the platform, so any will do.</summary>
        static bool WasPressedInInputManager()
        {
            for (var key = KeyCode.JoystickButton0; key <= KeyCode.JoystickButton19; key++)
                if (Input.GetKeyDown(key))
                    return true;
            return Input.GetKeyDown(KeyCode.Escape);
        }
#endif
    }
}
