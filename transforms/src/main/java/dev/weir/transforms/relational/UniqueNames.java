package dev.weir.transforms.relational;

import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Gives out names that differ in more than their letter case. A name that is taken gets {@code _2}, {@code _3} and so on. */
public final class UniqueNames {

    /** For each name that is taken, in lower case, the last number that was tried after it. */
    private final Map<String, Integer> taken = new HashMap<>();

    public UniqueNames(Collection<String> names) {
        names.forEach(name -> taken.put(name.toLowerCase(Locale.ROOT), 1));
    }

    public String add(String wanted) {
        String name = wanted;
        while (taken.putIfAbsent(name.toLowerCase(Locale.ROOT), 1) != null) {
            name = wanted + "_" + taken.merge(wanted.toLowerCase(Locale.ROOT), 1, Integer::sum);
        }
        return name;
    }
}
