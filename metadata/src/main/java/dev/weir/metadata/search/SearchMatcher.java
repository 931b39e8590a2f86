package dev.weir.metadata.search;

import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.rows.Content;
import dev.weir.metadata.rows.SearchWords;
import dev.weir.metadata.rows.Searchable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides from an entity's own rows whether it matches a query, and how well. The index only supplies candidates for this check. */
final class SearchMatcher {
    private final List<Value> values = new ArrayList<>();

    private record Value(MetadataScope scope, Searchable source, List<List<String>> spellings) {}

    /** How well an entity matches, and the values that matched. */
    record Verdict(Rank rank, List<Hit.Match> matches) {}

    SearchMatcher(Content system, Content user) {
        add(MetadataScope.SYSTEM, system);
        if (user.life() == system.life()) {
            add(MetadataScope.USER, user);
        }
    }

    private void add(MetadataScope scope, Content content) {
        Searchable.of(scope, content).forEach(value -> values.add(new Value(scope, value, value.spellings())));
    }

    Optional<Verdict> judge(SearchQuery query) {
        Set<Hit.Match> matches = new LinkedHashSet<>();
        Optional<Rank> best = query.alternatives().stream()
                .flatMap(clauses -> rank(clauses, matches).stream())
                .min(Comparator.naturalOrder());
        return best.map(rank -> new Verdict(rank, List.copyOf(matches)));
    }

    private Optional<Rank> rank(List<SearchQuery.Clause> clauses, Set<Hit.Match> matches) {
        List<Value> matched = new ArrayList<>();
        boolean named = false;
        boolean whole = true;
        for (SearchQuery.Clause clause : clauses) {
            List<Value> under = values.stream()
                    .filter(value -> isUnder(clause.key(), value.source()))
                    .toList();
            for (SearchQuery.Term term : clause.terms()) {
                List<Value> found = under.stream()
                        .filter(value ->
                                (clause.key().isPresent() && value.source().kind() == Searchable.Kind.TAG)
                                        ? isAll(value, term)
                                        : has(value, term))
                        .toList();
                if (found.isEmpty()) {
                    return Optional.empty();
                }
                matched.addAll(clause.key().isEmpty() && term.equals(SearchQuery.Term.ANYTHING) ? List.of() : found);
            }
            List<String> words = clause.words();
            named |= under.stream()
                    .anyMatch(value -> value.source().kind() == Searchable.Kind.NAME
                            && value.spellings().contains(words));
            whole &= isWhole(under, words) || clause.terms().stream().allMatch(term -> isWhole(under, term.words()));
        }
        matched.forEach(value -> matches.add(new Hit.Match(
                value.scope(), value.source().key(), value.source().text())));
        return Optional.of(named ? Rank.NAME : whole ? Rank.WHOLE : Rank.PART);
    }

    private static boolean isUnder(Optional<String> key, Searchable value) {
        if (key.isEmpty()) {
            return value.kind() != Searchable.Kind.TYPE;
        }
        return (value.kind() == Searchable.Kind.TAG) == key.get().equals(Searchable.TAGS)
                && SearchWords.fold(value.key().strip()).equals(key.get());
    }

    /**
     * Returns whether the words are the whole of one value. Field types are excluded, because the index does not list them as whole values.
     */
    private static boolean isWhole(List<Value> values, List<String> words) {
        return values.stream()
                .anyMatch(value -> value.source().kind() != Searchable.Kind.TYPE
                        && value.spellings().contains(words));
    }

    /**
     * Returns whether the term matches a tag from its first word to its last, so that a search for the tag {@code pii} does not find
     * {@code no-pii}. An open term need only match the start of the tag.
     */
    private static boolean isAll(Value tag, SearchQuery.Term term) {
        String wanted = String.join(" ", term.words());
        String words = String.join(" ", tag.spellings().get(0));
        return !term.equals(SearchQuery.Term.NOTHING)
                && (term.open() ? words.startsWith(wanted) : words.equals(wanted));
    }

    private static boolean has(Value value, SearchQuery.Term term) {
        List<String> wanted = term.words();
        int last = wanted.size() - 1;
        for (List<String> words : value.spellings()) {
            for (int start = 0; start + last < words.size(); start++) {
                String end = words.get(start + last);
                if ((term.open() ? end.startsWith(wanted.get(last)) : end.equals(wanted.get(last)))
                        && words.subList(start, start + last).equals(wanted.subList(0, last))) {
                    return true;
                }
            }
        }
        return term.equals(SearchQuery.Term.ANYTHING);
    }
}
