using System;
using System.Collections.Generic;

namespace GameDataValidation
{
    public interface IProcessRunner
    {
        /// <summary>Uses no shell. Past the timeout, kills the process and throws TimeoutException.</summary>
        FinishedProcess Run(string executable, IReadOnlyList<string> arguments, TimeSpan timeout);
    }

    public sealed class FinishedProcess
    {
        public int ExitCode;
        public byte[] Output;
        public byte[] Errors;
    }
}
