package dev.weir.metadata.search;

import dev.weir.metadata.rows.Content;
import dev.weir.metadata.rows.Terms;
import dev.weir.store.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns a query into ranges of the index. */
record IndexLookup(String namespace, Table systemIndex, Table userIndex) {
    /**
     * The maximum number of terms, and of ranges, that are intersected. A few narrow the candidates as well as many, and each costs reads.
     */
    private static final int WORDS = 8;

    /** Returns candidates that include every entity which matches the query with this rank. */
    Candidates of(SearchQuery query, Rank rank) {
        return new Candidates.Any(
                query.alternatives().stream().map(clauses -> of(clauses, rank)).toList());
    }

    private Candidates of(List<SearchQuery.Clause> clauses, Rank rank) {
        List<Candidates> exact = new ArrayList<>();
        List<Candidates> ranges = new ArrayList<>();
        if (rank == Rank.NAME) {
            exact.add(new Candidates.Any(clauses.stream()
                    .<Candidates>map(clause -> new Postings(systemIndex, namespace, Terms.wholeName(clause.words())))
                    .toList()));
        }
        for (SearchQuery.Clause clause : clauses) {
            if (rank == Rank.WHOLE) {
                exact.add(whole(clause));
            }
            Optional<String> key = clause.key().filter(given -> !given.equals(Content.SCHEMA));
            for (SearchQuery.Term term : clause.terms()) {
                for (int i = 0; i < term.words().size(); i++) {
                    String word = term.words().get(i);
                    String text = key.isPresent() ? Terms.keyed(key.get(), word) : Terms.word(word);
                    if (!term.open() || i < term.words().size() - 1) {
                        exact.add(postings(text));
                    } else if (key.isPresent() || !word.isEmpty()) {
                        // The terms for the starts of words have no keys and omit types, so they cannot serve a clause
                        // that has a key.
                        Optional<String> start = key.isPresent() ? Optional.empty() : Terms.start(word);
                        start.ifPresent(found -> exact.add(postings(found)));
                        if (start.isEmpty() || word.codePointCount(0, word.length()) > 2) {
                            ranges.add(new Candidates.Any(List.of(
                                    new PrefixRange(systemIndex, namespace, text),
                                    new PrefixRange(userIndex, namespace, text))));
                        }
                    }
                }
            }
        }
        // A prefix range may return a key that belongs to no entity, so the intersection needs at least one member that
        // returns real keys.
        if (exact.isEmpty()) {
            exact.add(new Postings(systemIndex, namespace, Terms.ALL));
        }
        return new Intersection(
                exact.stream().limit(WORDS).toList(),
                ranges.stream().limit(WORDS).toList());
    }

    private Candidates whole(SearchQuery.Clause clause) {
        Candidates all = postings(Terms.wholeValue(clause.words()));
        return clause.terms().size() == 1
                ? all
                : new Candidates.Any(List.of(
                        all,
                        new Intersection(
                                clause.terms().stream()
                                        .limit(WORDS)
                                        .map(term -> postings(Terms.wholeValue(term.words())))
                                        .toList(),
                                List.of())));
    }

    private Candidates postings(String term) {
        return new Candidates.Any(
                List.of(new Postings(systemIndex, namespace, term), new Postings(userIndex, namespace, term)));
    }
}
