using System;
using System.Diagnostics;
using System.IO;
using System.Threading;

namespace GameDataValidation
{
    /// <summary>What has come through one pipe. A flood is still read, so that the child never blocks, but not kept.</summary>
    sealed class Capture
    {
        readonly MemoryStream kept = new MemoryStream();
        readonly int limit;
        Thread reader;

        Capture(int limit) => this.limit = limit;

        public static Capture ForOutput() => new Capture(256 << 20);

        public static Capture ForErrors() => new Capture(64 << 10);

        public void Add(byte[] buffer, int count) => kept.Write(buffer, 0, Math.Min(count, limit - (int)kept.Length));

        public byte[] ToArray() => kept.ToArray();

        /// <summary>Each pipe needs its own thread: a child that fills one stops until it is read.</summary>
        public Capture ReadInBackground(Stream pipe)
        {
            reader = new Thread(() => ReadAll(pipe)) { IsBackground = true };
            reader.Start();
            return this;
        }

        public byte[] WaitForEnd(Deadline deadline)
        {
            if (!reader.Join(deadline.RemainingMilliseconds()))
                throw new TimeoutException();
            return ToArray();
        }

        void ReadAll(Stream pipe)
        {
            var buffer = new byte[1 << 16];
            try
            {
                using (pipe)
                    for (int count; (count = pipe.Read(buffer, 0, buffer.Length)) > 0;)
                        Add(buffer, count);
            }
            catch (Exception error) when (error is IOException || error is ObjectDisposedException)
            {
                // A report that was cut short does not parse, so this still fails closed.
            }
        }
    }

    sealed class Deadline
    {
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly TimeSpan timeout;

        public Deadline(TimeSpan timeout) => this.timeout = timeout;

        /// <summary>Throws TimeoutException when there are none.</summary>
        public int RemainingMilliseconds()
        {
            double remaining = (timeout - clock.Elapsed).TotalMilliseconds;
            if (remaining <= 0)
                throw new TimeoutException();
            return (int)Math.Min(Math.Ceiling(remaining), int.MaxValue);
        }
    }
}
