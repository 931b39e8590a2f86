package dev.weir.metadata.search;

import dev.weir.metadata.rows.SearchWords;
import dev.weir.metadata.rows.Searchable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The things that a query may mean. {@code tier:gold} may be a property or a tag, {@code data owner: dora} may have a
 * key of two words, and {@code tags: personal data} may be one tag or two. An entity matches if it matches any.
 */
final class QueryInterpretations {
    /** Each key multiplies the readings, and each reading costs a look in the index. */
    private static final int MOST = 16;

    private static final int MOST_WORDS_BEFORE_KEY = 3;

    private QueryInterpretations() {}

    /** Returns the possible readings of the clauses. The first reading is the clauses as they were written. */
    static List<List<SearchQuery.Clause>> of(List<SearchQuery.Clause> written) {
        List<List<SearchQuery.Clause>> readings = List.of(List.of());
        for (SearchQuery.Clause clause : written) {
            readings = Stream.concat(
                            readings.stream().map(earlier -> with(earlier, clause)),
                            readings.stream().flatMap(earlier -> others(earlier, clause).stream()))
                    .limit(MOST)
                    .toList();
        }
        return readings;
    }

    private static List<List<SearchQuery.Clause>> others(List<SearchQuery.Clause> earlier, SearchQuery.Clause clause) {
        List<List<SearchQuery.Clause>> others = new ArrayList<>();
        if (clause.key().isEmpty()) {
            return others;
        }
        String key = clause.key().get();
        boolean isTags = key.equals(Searchable.TAGS);
        if (!clause.words().contains("")
                && (isTags ? clause.terms().size() > 1 : !SearchWords.of(key).isEmpty())) {
            List<SearchQuery.Term> terms =
                    new ArrayList<>(isTags ? List.of() : List.of(new SearchQuery.Term(SearchWords.of(key), false)));
            terms.addAll(clause.terms());
            others.add(with(
                    earlier,
                    new SearchQuery.Clause(Optional.of(Searchable.TAGS), List.of(SearchQuery.Term.phrase(terms)))));
        }
        if (!earlier.isEmpty()) {
            SearchQuery.Clause last = earlier.get(earlier.size() - 1);
            // A key must keep one term as its value.
            int least = Math.max(last.key().isPresent() ? 1 : 0, last.terms().size() - MOST_WORDS_BEFORE_KEY);
            for (int kept = last.terms().size() - 1; kept >= least; kept--) {
                List<SearchQuery.Clause> before = earlier.subList(0, earlier.size() - 1);
                List<String> words = SearchQuery.Term.phrase(
                                last.terms().subList(kept, last.terms().size()))
                        .words();
                others.add(with(
                        kept == 0
                                ? before
                                : with(
                                        before,
                                        new SearchQuery.Clause(
                                                last.key(), last.terms().subList(0, kept))),
                        new SearchQuery.Clause(Optional.of(String.join(" ", words) + " " + key), clause.terms())));
            }
        }
        return others;
    }

    private static List<SearchQuery.Clause> with(List<SearchQuery.Clause> clauses, SearchQuery.Clause next) {
        return Stream.concat(clauses.stream(), Stream.of(next)).toList();
    }
}
