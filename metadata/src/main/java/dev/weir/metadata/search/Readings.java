package dev.weir.metadata.search;

import dev.weir.metadata.rows.Searchable;
import dev.weir.metadata.rows.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The things that a query may mean. {@code tier:gold} may be a property or a tag, {@code data owner: dora} may have a
 * key of two words, and {@code tags: personal data} may be one tag or two. An entity matches if it matches any.
 */
final class Readings {
    /** Each key multiplies the readings, and each reading costs a look in the index. */
    private static final int MOST = 16;

    private static final int MOST_WORDS_BEFORE_KEY = 3;

    private Readings() {}

    /** The clauses as they were written come first. */
    static List<List<Query.Clause>> of(List<Query.Clause> written) {
        List<List<Query.Clause>> readings = List.of(List.of());
        for (Query.Clause clause : written) {
            readings = Stream.concat(
                            readings.stream().map(earlier -> with(earlier, clause)),
                            readings.stream().flatMap(earlier -> others(earlier, clause).stream()))
                    .limit(MOST)
                    .toList();
        }
        return readings;
    }

    private static List<List<Query.Clause>> others(List<Query.Clause> earlier, Query.Clause clause) {
        List<List<Query.Clause>> others = new ArrayList<>();
        if (clause.key().isEmpty()) {
            return others;
        }
        String key = clause.key().get();
        boolean isTags = key.equals(Searchable.TAGS);
        if (!clause.words().contains("")
                && (isTags ? clause.terms().size() > 1 : !Words.of(key).isEmpty())) {
            List<Query.Term> terms =
                    new ArrayList<>(isTags ? List.of() : List.of(new Query.Term(Words.of(key), false)));
            terms.addAll(clause.terms());
            others.add(
                    with(earlier, new Query.Clause(Optional.of(Searchable.TAGS), List.of(Query.Term.phrase(terms)))));
        }
        if (!earlier.isEmpty()) {
            Query.Clause last = earlier.get(earlier.size() - 1);
            // A key must keep one term as its value.
            int least = Math.max(last.key().isPresent() ? 1 : 0, last.terms().size() - MOST_WORDS_BEFORE_KEY);
            for (int kept = last.terms().size() - 1; kept >= least; kept--) {
                List<Query.Clause> before = earlier.subList(0, earlier.size() - 1);
                List<String> words = Query.Term.phrase(
                                last.terms().subList(kept, last.terms().size()))
                        .words();
                others.add(with(
                        kept == 0
                                ? before
                                : with(
                                        before,
                                        new Query.Clause(
                                                last.key(), last.terms().subList(0, kept))),
                        new Query.Clause(Optional.of(String.join(" ", words) + " " + key), clause.terms())));
            }
        }
        return others;
    }

    private static List<Query.Clause> with(List<Query.Clause> clauses, Query.Clause next) {
        return Stream.concat(clauses.stream(), Stream.of(next)).toList();
    }
}
