package dev.weir.connectors.parquet;

import java.util.Arrays;

/** Numbers the distinct keys of a dictionary from zero, in the order in which they are first met. */
final class IdTable {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** The hash table. A slot holds a key's id plus one, or zero if it is free. At most a quarter of the slots are used. */
    private int[] places = new int[64];

    private int shift = Long.SIZE - 6;
    private long[] keys = new long[16];
    private int size;

    int size() {
        return size;
    }

    /** The keys by their ids. */
    long[] keys() {
        return keys;
    }

    int idOf(long key) {
        int place = placeOf(key);
        return places[place] == 0 ? add(key) : places[place] - 1;
    }

    private int placeOf(long key) {
        int place = (int) (((key ^ (key >>> 32)) * MULTIPLIER) >>> shift);
        while (places[place] != 0 && keys[places[place] - 1] != key) {
            place = (place + 1) & (places.length - 1);
        }
        return place;
    }

    private int add(long key) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, size * 2);
            places = new int[places.length * 2];
            shift--;
            for (int id = 0; id < size; id++) {
                places[placeOf(keys[id])] = id + 1;
            }
        }
        keys[size] = key;
        places[placeOf(key)] = size + 1;
        return size++;
    }
}
