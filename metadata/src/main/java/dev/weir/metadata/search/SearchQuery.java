package dev.weir.metadata.search;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.metadata.rows.SearchWords;
import dev.weir.metadata.rows.Searchable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a search asks for. An entity matches if it matches every clause of some alternative. */
record SearchQuery(List<List<Clause>> alternatives) {
    private static final int MAX_CHARACTERS = 2000;
    private static final int MAX_ALTERNATIVES = 50;

    /** A key in quotes, a phrase, a key, or plain text. The colons of {@code hdfs://} and {@code 10:30} end no key. */
    private static final Pattern TOKEN =
            Pattern.compile("(?U)\"(?<quotedKey>[^\"]*+)\":|\"(?<phrase>[^\"]*+(?:\"\\*?)?)"
                    + "|(?<key>[^\\s\":]++):(?!/|(?<=[0-9]:)[0-9])|(?<text>[^\\s\"]++)");

    /**
     * Words that must follow one another in one value: a phrase, or a single word.
     *
     * @param open whether the last word is matched as a prefix. An open term with only the empty word matches any value
     */
    record Term(List<String> words, boolean open) {
        static final Term ANYTHING = new Term(List.of(""), true);
        static final Term NOTHING = new Term(List.of(""), false);

        /** The words of some terms, one after another. */
        static Term phrase(List<Term> terms) {
            return new Term(
                    terms.stream().flatMap(term -> term.words().stream()).toList(),
                    terms.get(terms.size() - 1).open());
        }
    }

    /** Terms that must all match, under one key or anywhere. */
    record Clause(Optional<String> key, List<Term> terms) {
        List<String> words() {
            return terms.stream().flatMap(term -> term.words().stream()).toList();
        }
    }

    /** @throws UserException if the text is blank or too long */
    static SearchQuery parse(String text) {
        if (text.isBlank() || text.length() > MAX_CHARACTERS) {
            throw new UserException("A query has 1 to " + MAX_CHARACTERS + " characters. * finds everything.");
        }
        List<List<Clause>> alternatives = new ArrayList<>();
        List<Clause> clauses = new ArrayList<>();
        Optional<String> key = Optional.empty();
        boolean awaited = false;
        int valueEnd = -1;
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            String named = token.group("key") != null ? token.group("key") : token.group("quotedKey");
            // What comes straight after a key is its value, even with a colon in it, as in "ref: urn:li:thing".
            boolean ofValue = token.group("key") != null
                    && token.end() < text.length()
                    && !Character.isWhitespace(text.charAt(token.end()))
                    && (awaited || token.start() == valueEnd);
            valueEnd = ofValue ? token.end() : -1;
            awaited = named != null && !ofValue;
            if (awaited) {
                key = Optional.of(SearchWords.fold(requireNonNull(named).strip()));
                clauses.add(new Clause(key, new ArrayList<>()));
            } else if (token.group().equals("OR") && !clauses.isEmpty()) {
                alternatives.add(clauses);
                clauses = new ArrayList<>();
            } else {
                if (clauses.isEmpty()) {
                    clauses.add(new Clause(key, new ArrayList<>()));
                }
                List<Term> terms =
                        terms(token, key.filter(Searchable.TAGS::equals).isPresent());
                Clause clause = clauses.get(clauses.size() - 1);
                // Under a key, a text with no words must match nothing. It must not be treated as a missing text, which
                // matches any value.
                if (!terms.isEmpty()) {
                    clause.terms().remove(Term.NOTHING);
                }
                clause.terms()
                        .addAll(
                                terms.isEmpty()
                                                && key.isPresent()
                                                && clause.terms().isEmpty()
                                        ? List.of(Term.NOTHING)
                                        : terms);
            }
        }
        alternatives.add(clauses);
        if (alternatives.size() > MAX_ALTERNATIVES) {
            throw new UserException("A query has at most " + MAX_ALTERNATIVES + " alternatives.");
        }
        return new SearchQuery(alternatives.stream()
                .map(SearchQuery::settle)
                .filter(each -> !each.isEmpty())
                .flatMap(each -> QueryInterpretations.of(each).stream())
                .toList());
    }

    /** @param isTag whether the token stands for one whole tag, so that its words are a phrase */
    private static List<Term> terms(Matcher token, boolean isTag) {
        if (token.group("phrase") != null) {
            List<String> words = SearchWords.of(token.group("phrase"));
            return words.isEmpty()
                    ? List.of()
                    : List.of(new Term(words, token.group().matches("(?s).*\\*\"?")));
        }
        List<Term> terms = new ArrayList<>();
        for (String piece : token.group().split("(?<=\\*)")) {
            List<String> words = SearchWords.of(piece);
            // In "sales_*" the word has ended before the star.
            boolean open = !words.isEmpty() && SearchWords.fold(piece).endsWith(words.get(words.size() - 1) + "*");
            for (int i = 0; i < words.size(); i++) {
                terms.add(new Term(List.of(words.get(i)), open && i == words.size() - 1));
            }
        }
        if (isTag
                && terms.size() > 1
                && terms.subList(0, terms.size() - 1).stream().noneMatch(Term::open)) {
            return List.of(Term.phrase(terms));
        }
        return terms.isEmpty() && token.group().matches("\\*+") ? List.of(Term.ANYTHING) : terms;
    }

    /** Makes a key that has no terms match any value, and drops a clause that has neither a key nor any words. */
    private static List<Clause> settle(List<Clause> clauses) {
        return clauses.stream()
                .filter(clause -> clause.key().isPresent() || !clause.terms().isEmpty())
                .map(clause -> clause.terms().isEmpty() ? new Clause(clause.key(), List.of(Term.ANYTHING)) : clause)
                .toList();
    }
}
