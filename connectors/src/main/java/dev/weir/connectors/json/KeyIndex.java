package dev.weir.connectors.json;

import dev.weir.connectors.bytes.LongWords;

/** A hash table that finds an object's member by the bytes of its key, so that a key out of the usual order allocates no string. */
final class KeyIndex {
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    /**
     * The hash table. A slot holds a key's hash in its high half and the member's position plus one in its low half, or 0 if it is free.
     */
    private long[] table = new long[16];

    private int count;

    /** The hash of a key with its quotes. The array has room for a word after it. */
    static int hash(byte[] bytes, int start, int end) {
        long hash = 0;
        int position = start;
        for (; end - position > Long.BYTES; position += Long.BYTES) {
            hash = Long.rotateLeft((hash + LongWords.at(bytes, position)) * MIXER, Integer.SIZE);
        }
        long last = LongWords.at(bytes, position) & (-1L >>> (Byte.SIZE * (Long.BYTES - (end - position))));
        long mixed = (hash + last) * MIXER;
        return (int) (((mixed ^ (mixed >>> Integer.SIZE)) * MIXER) >>> Integer.SIZE);
    }

    /**
     * Returns the position of the member whose {@link Key} equals this range of bytes, or -1.
     *
     * @param members the same members as in the previous call, possibly with new ones at the end
     */
    int find(JsonGuess[] members, byte[] bytes, int start, int end) {
        if (count < members.length) {
            add(members);
        }
        int hash = hash(bytes, start, end);
        for (int place = hash; ; place++) {
            long entry = table[place & (table.length - 1)];
            int position = (int) entry - 1;
            if (position < 0
                    || ((int) (entry >>> Integer.SIZE) == hash
                            && members[position].key().after(bytes, start) == end)) {
                return position;
            }
        }
    }

    private void add(JsonGuess[] members) {
        if (2 * members.length > table.length) {
            table = new long[4 * Integer.highestOneBit(members.length)];
            count = 0;
        }
        for (; count < members.length; count++) {
            int hash = members[count].key().hash();
            int place = hash;
            while (table[place & (table.length - 1)] != 0) {
                place++;
            }
            table[place & (table.length - 1)] = (long) hash << Integer.SIZE | (count + 1);
        }
    }
}
