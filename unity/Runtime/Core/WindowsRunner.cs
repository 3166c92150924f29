using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using Microsoft.Win32.SafeHandles;

namespace GameDataValidation
{
    /// <summary>For IL2CPP on Windows.</summary>
    public sealed class WindowsRunner : IProcessRunner
    {
        const string Kernel = "kernel32.dll";
        const uint Inherit = 1, UseStandardHandles = 0x100, NoWindow = 0x08000000;

        public FinishedProcess Run(string executable, IReadOnlyList<string> arguments, TimeSpan timeout)
        {
            var deadline = new Deadline(timeout);
            var childEnds = new List<IntPtr>();
            var child = new ProcessInformation();
            try
            {
                Capture output = OpenPipe(Capture.ForOutput(), childEnds), errors = OpenPipe(Capture.ForErrors(), childEnds);
                var startup = new StartupInformation
                {
                    Size = Marshal.SizeOf<StartupInformation>(),
                    Flags = UseStandardHandles,
                    Output = childEnds[0],
                    Errors = childEnds[1],
                };
                var commandLine = new StringBuilder(CommandLine.ForWindows(new[] { executable }.Concat(arguments)));
                Check(CreateProcessW(
                    executable, commandLine, IntPtr.Zero, IntPtr.Zero, true, NoWindow, IntPtr.Zero, null, ref startup, out child));
                CloseAll(childEnds); // while we hold them, the pipes never end
                var finished = new FinishedProcess { Output = output.WaitForEnd(deadline), Errors = errors.WaitForEnd(deadline) };
                if (WaitForSingleObject(child.Process, deadline.RemainingMilliseconds()) != 0)
                    throw new TimeoutException();
                Check(GetExitCodeProcess(child.Process, out finished.ExitCode));
                return finished;
            }
            finally
            {
                CloseAll(childEnds);
                if (child.Process != IntPtr.Zero)
                {
                    TerminateProcess(child.Process, 2); // does nothing to a process that has ended
                    CloseAll(new List<IntPtr> { child.Process, child.Thread });
                }
            }
        }

        static Capture OpenPipe(Capture capture, List<IntPtr> childEnds)
        {
            Check(CreatePipe(out IntPtr ours, out IntPtr theirs, IntPtr.Zero, 0));
            childEnds.Add(theirs);
            capture.ReadInBackground(new FileStream(new SafeFileHandle(ours, true), FileAccess.Read, 4096, false));
            Check(SetHandleInformation(theirs, Inherit, Inherit));
            return capture;
        }

        static void CloseAll(List<IntPtr> handles)
        {
            handles.ForEach(handle => CloseHandle(handle));
            handles.Clear();
        }

        static void Check(bool succeeded)
        {
            if (!succeeded)
                throw new Win32Exception(Marshal.GetLastWin32Error());
        }

        [StructLayout(LayoutKind.Sequential)]
        struct StartupInformation
        {
            public int Size;
            public IntPtr Reserved, Desktop, Title;
            public uint X, Y, Width, Height, Columns, Rows, Fill, Flags;
            public ushort ShowWindow, ReservedSize;
            public IntPtr ReservedBytes, Input, Output, Errors;
        }

        [StructLayout(LayoutKind.Sequential)]
        struct ProcessInformation
        {
            public IntPtr Process, Thread;
            public uint ProcessId, ThreadId;
        }

        [DllImport(Kernel, SetLastError = true, CharSet = CharSet.Unicode, ExactSpelling = true)]
        static extern bool CreateProcessW(
            string application, StringBuilder commandLine, IntPtr processSecurity, IntPtr threadSecurity, bool inheritHandles,
            uint flags, IntPtr environment, string folder, ref StartupInformation startup, out ProcessInformation child);

        [DllImport(Kernel, SetLastError = true)] static extern bool CreatePipe(out IntPtr read, out IntPtr write, IntPtr security, uint size);
        [DllImport(Kernel, SetLastError = true)] static extern bool SetHandleInformation(IntPtr handle, uint mask, uint flags);
        [DllImport(Kernel, SetLastError = true)] static extern bool GetExitCodeProcess(IntPtr process, out int code);
        [DllImport(Kernel)] static extern uint WaitForSingleObject(IntPtr handle, int milliseconds);
        [DllImport(Kernel)] static extern bool TerminateProcess(IntPtr process, uint code);
        [DllImport(Kernel)] static extern bool CloseHandle(IntPtr handle);
    }
}
