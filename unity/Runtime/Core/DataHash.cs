using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace GameDataValidation
{
    /// <summary>The report's dataHash, from the ids that the game has actually loaded.</summary>
    public static class DataHash
    {
        /// <param name="wireTables">Each wire table's ids, with the tables in wire order.</param>
        public static string Compute(IEnumerable<IEnumerable<string>> wireTables) =>
            Fnv1a(wireTables.Select(HashOfTable).SelectMany(LittleEndian)).ToString("x16");

        static ulong HashOfTable(IEnumerable<string> ids) =>
            Fnv1a(ids.OrderBy(id => id, StringComparer.Ordinal).SelectMany(id => Encoding.UTF8.GetBytes(id + "\0")));

        static IEnumerable<byte> LittleEndian(ulong number) =>
            Enumerable.Range(0, 8).Select(index => (byte)((number >> (8 * index)) & 0xFF));

        static ulong Fnv1a(IEnumerable<byte> bytes) =>
            bytes.Aggregate(0xcbf29ce484222325UL, (state, next) => unchecked((state ^ next) * 0x100000001b3UL));
    }
}
