package dev.weir.metadata.search;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The candidates that all the members have. Each member seeks to the key that another has found, so the rarest term decides the cost. */
final class Intersection implements Candidates {
    /**
     * A member that has agreed with this many keys in a row probably contains every key, and is skipped until a candidate fails to match.
     */
    private static final int TRUST = 12;

    private final List<Candidates> members;
    private final int exact;
    private final int[] agreed;
    private int leader;
    private String found = "";

    /**
     * @param exact members that give only keys of entities
     * @param ranges members that may also give back the key that they were asked for
     */
    Intersection(List<Candidates> exact, List<Candidates> ranges) {
        this.members = Stream.concat(exact.stream(), ranges.stream()).toList();
        this.exact = exact.size();
        this.agreed = new int[members.size()];
    }

    @Override
    public String seek(String from) throws IOException {
        if (found.compareTo(from) >= 0) {
            return found;
        }
        leader = leader < exact ? leader : 0;
        found = members.get(leader).seek(from);
        for (int i = 0; i < members.size() && !found.equals(END); i++) {
            String next = i == leader || (i < exact && agreed[i] >= TRUST)
                    ? found
                    : members.get(i).seek(found);
            if (next.equals(found)) {
                agreed[i] += i == leader ? 0 : 1;
            } else {
                found = next;
                leader = i;
                agreed[i] = 0;
                i = -1;
            }
        }
        return found;
    }

    @Override
    public void missed(int count) throws IOException {
        Arrays.fill(agreed, 0);
        for (Candidates member : members) {
            member.missed(count);
        }
    }
}
