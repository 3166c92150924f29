using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace GameDataValidation
{
    /// <summary>For IL2CPP on Linux and macOS. It calls nothing variadic, which Apple's Arm chips would need done differently.</summary>
    public sealed class PosixRunner : IProcessRunner
    {
#if UNITY_STANDALONE_LINUX
        const string Libc = "libc.so.6";
#else
        const string Libc = "libc";
#endif
        const int Interrupted = 4, NoHang = 1, KillSignal = 9, ReadOnly = 0;
        const short Readable = 1;
        const int FileActionsSize = 1024; // opaque, and far smaller than this on both systems

        public FinishedProcess Run(string executable, IReadOnlyList<string> arguments, TimeSpan timeout)
        {
            var deadline = new Deadline(timeout);
            int[] output = { -1, -1 }, errors = { -1, -1 };
            int child = 0;
            try
            {
                if (pipe(output) != 0 || pipe(errors) != 0)
                    throw Failure("pipe", Marshal.GetLastWin32Error());
                child = Spawn(executable, arguments, output, errors);
                Close(ref output[1]);
                Close(ref errors[1]);
                Capture[] captures = { Capture.ForOutput(), Capture.ForErrors() };
                ReadBoth(new[] { output[0], errors[0] }, captures, deadline);
                int code = WaitForExit(ref child, deadline);
                return new FinishedProcess { ExitCode = code, Output = captures[0].ToArray(), Errors = captures[1].ToArray() };
            }
            finally
            {
                if (child > 0 && kill(child, KillSignal) == 0)
                    waitpid(child, out int _, 0);
                for (int end = 0; end < 2; end++)
                {
                    Close(ref output[end]);
                    Close(ref errors[end]);
                }
            }
        }

        static int Spawn(string executable, IReadOnlyList<string> arguments, int[] output, int[] errors)
        {
            var environment = Environment.GetEnvironmentVariables().Cast<DictionaryEntry>();
            IntPtr[] argv = ToNative(new[] { executable }.Concat(arguments));
            IntPtr[] envp = ToNative(environment.Select(entry => entry.Key + "=" + entry.Value));
            IntPtr actions = Marshal.AllocHGlobal(FileActionsSize);
            Check(posix_spawn_file_actions_init(actions));
            try
            {
                Check(posix_spawn_file_actions_adddup2(actions, output[1], 1));
                Check(posix_spawn_file_actions_adddup2(actions, errors[1], 2));
                Check(posix_spawn_file_actions_addopen(actions, 0, "/dev/null", ReadOnly, 0));
                foreach (int descriptor in output.Concat(errors).Where(descriptor => descriptor > 2))
                    Check(posix_spawn_file_actions_addclose(actions, descriptor));
                Check(posix_spawn(out int child, argv[0], actions, IntPtr.Zero, argv, envp));
                return child;
            }
            finally
            {
                posix_spawn_file_actions_destroy(actions);
                foreach (IntPtr block in argv.Concat(envp).Concat(new[] { actions }))
                    Marshal.FreeHGlobal(block);
            }
        }

        /// <summary>UTF-8 whatever the locale, with a null pointer at the end.</summary>
        static IntPtr[] ToNative(IEnumerable<string> texts) =>
            texts.Select(text =>
            {
                byte[] bytes = Encoding.UTF8.GetBytes(text + "\0");
                IntPtr block = Marshal.AllocHGlobal(bytes.Length);
                Marshal.Copy(bytes, 0, block, bytes.Length);
                return block;
            }).Concat(new[] { IntPtr.Zero }).ToArray();

        static void ReadBoth(int[] descriptors, Capture[] captures, Deadline deadline)
        {
            var watched = descriptors.Select(open => new PollEntry { Descriptor = open, Events = Readable }).ToArray();
            var buffer = new byte[1 << 16];
            while (watched.Any(entry => entry.Descriptor >= 0))
            {
                if (!Succeeded("poll", poll(watched, (UIntPtr)watched.Length, deadline.RemainingMilliseconds())))
                    continue;
                for (int index = 0; index < watched.Length; index++)
                {
                    if (watched[index].Descriptor < 0 || watched[index].Happened == 0)
                        continue;
                    int count = (int)read(watched[index].Descriptor, buffer, (UIntPtr)buffer.Length);
                    if (count == 0)
                        watched[index].Descriptor = -1;
                    else if (Succeeded("read", count))
                        captures[index].Add(buffer, count);
                }
            }
        }

        static int WaitForExit(ref int child, Deadline deadline)
        {
            int ended, status;
            while ((ended = waitpid(child, out status, NoHang)) == 0)
                Thread.Sleep(Math.Min(deadline.RemainingMilliseconds(), 1));
            child = 0; // its number may now be another process's
            if (ended < 0)
                throw Failure("waitpid", Marshal.GetLastWin32Error());
            int signal = status & 0x7F;
            return signal == 0 ? (status >> 8) & 0xFF : 128 + signal;
        }

        /// <summary>False if a signal interrupted the call, which should then be made again.</summary>
        static bool Succeeded(string call, int result)
        {
            int error = Marshal.GetLastWin32Error();
            if (result < 0 && error != Interrupted)
                throw Failure(call, error);
            return result >= 0;
        }

        static void Check(int error)
        {
            if (error != 0)
                throw Failure("posix_spawn", error);
        }

        static IOException Failure(string call, int error) =>
            new IOException(call + ": " + Marshal.PtrToStringAnsi(strerror(error)));

        static void Close(ref int descriptor)
        {
            if (descriptor >= 0)
                close(descriptor);
            descriptor = -1;
        }

        [StructLayout(LayoutKind.Sequential)]
        struct PollEntry
        {
            public int Descriptor;
            public short Events, Happened;
        }

        [DllImport(Libc, SetLastError = true)] static extern int pipe([Out] int[] ends);
        [DllImport(Libc, SetLastError = true)] static extern int poll([In, Out] PollEntry[] entries, UIntPtr count, int milliseconds);
        [DllImport(Libc, SetLastError = true)] static extern IntPtr read(int descriptor, [Out] byte[] buffer, UIntPtr count);
        [DllImport(Libc, SetLastError = true)] static extern int waitpid(int child, out int status, int options);
        [DllImport(Libc)] static extern int close(int descriptor);
        [DllImport(Libc)] static extern int kill(int child, int signal);
        [DllImport(Libc)] static extern IntPtr strerror(int error);
        [DllImport(Libc)] static extern int posix_spawn(out int child, IntPtr path, IntPtr actions, IntPtr attributes, IntPtr[] argv, IntPtr[] envp);
        [DllImport(Libc)] static extern int posix_spawn_file_actions_init(IntPtr actions);
        [DllImport(Libc)] static extern int posix_spawn_file_actions_destroy(IntPtr actions);
        [DllImport(Libc)] static extern int posix_spawn_file_actions_adddup2(IntPtr actions, int from, int to);
        [DllImport(Libc)] static extern int posix_spawn_file_actions_addclose(IntPtr actions, int descriptor);
        [DllImport(Libc)] static extern int posix_spawn_file_actions_addopen(IntPtr actions, int descriptor, string path, int flags, int mode);
    }
}
