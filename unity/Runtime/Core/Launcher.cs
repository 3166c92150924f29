using System;
using System.IO;

namespace GameDataValidation
{
    /// <summary>Runs gamedata-boot. Whatever goes wrong, the result is a fatal screen: it never throws.</summary>
    public static class Launcher
    {
        public static BootResult Run(BootOptions options) => Run(options, DefaultRunner());

        public static BootResult Run(BootOptions options, IProcessRunner runner)
        {
            try
            {
                if (!File.Exists(options.Executable))
                    throw new BootException("The validator is missing: " + options.Executable);
                var finished = runner.Run(Path.GetFullPath(options.Executable), options.Arguments(), options.Timeout);
                return ReportReader.Read(finished);
            }
            catch (BootException error)
            {
                return FailureScreen.For(error.Message);
            }
            catch (TimeoutException)
            {
                return FailureScreen.For($"The validator did not finish in {options.Timeout.TotalSeconds:0.#} s.");
            }
            catch (Exception error)
            {
                return FailureScreen.For($"The validator could not be run. {error.GetType().Name}: {error.Message}");
            }
        }

        static IProcessRunner DefaultRunner()
        {
#if ENABLE_IL2CPP && !UNITY_EDITOR
            return Path.DirectorySeparatorChar == '\\' ? (IProcessRunner)new WindowsRunner() : new PosixRunner();
#else
            return new ManagedRunner();
#endif
        }
    }

    sealed class BootException : Exception
    {
        public BootException(string message) : base(message) { }
    }
}
