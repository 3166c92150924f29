#if !ENABLE_IL2CPP || UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;

namespace GameDataValidation
{
    /// <summary>For the Editor and Mono players. IL2CPP has no System.Diagnostics.Process.</summary>
    public sealed class ManagedRunner : IProcessRunner
    {
        public FinishedProcess Run(string executable, IReadOnlyList<string> arguments, TimeSpan timeout)
        {
            var deadline = new Deadline(timeout);
            var start = new ProcessStartInfo(executable)
            {
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            };
            // Mono 6.8 has ArgumentList, but starts the process without it.
            bool isWindows = Path.DirectorySeparatorChar == '\\';
            start.Arguments = isWindows ? CommandLine.ForWindows(arguments) : CommandLine.ForMonoOnPosix(arguments);
            using (var process = Process.Start(start))
            {
                try
                {
                    process.StandardInput.BaseStream.Close();
                    var output = Capture.ForOutput().ReadInBackground(process.StandardOutput.BaseStream);
                    var errors = Capture.ForErrors().ReadInBackground(process.StandardError.BaseStream);
                    var finished = new FinishedProcess { Output = output.WaitForEnd(deadline), Errors = errors.WaitForEnd(deadline) };
                    if (!process.WaitForExit(deadline.RemainingMilliseconds()))
                        throw new TimeoutException();
                    finished.ExitCode = process.ExitCode;
                    return finished;
                }
                finally
                {
                    if (!process.HasExited)
                        process.Kill();
                }
            }
        }
    }
}
#endif
