package dev.weir.metadata.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.rows.MetadataDataset;
import dev.weir.metadata.rows.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds one page of hits. They come rank by rank and within a rank by key, so a page can start where the last one ended. */
public record Search(MetadataDataset system, MetadataDataset user) {
    private static final int MOST_AT_ONCE = 256;

    private record Cursor(Rank rank, String key) {
        static Cursor parse(String text) {
            try {
                String plain =
                        text.isEmpty() ? "0" : new String(Base64.getUrlDecoder().decode(text), ISO_8859_1);
                return new Cursor(Rank.values()[plain.charAt(0) - '0'], plain.substring(1));
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new UserException("That is not the cursor of a search.", e);
            }
        }

        @Override
        public String toString() {
            return Base64.getUrlEncoder().withoutPadding().encodeToString((rank.ordinal() + key).getBytes(ISO_8859_1));
        }
    }

    /** @throws UserException if the query or the cursor is wrong */
    public SearchPage run(SearchRequest request) throws IOException {
        SearchQuery query = SearchQuery.parse(request.query());
        Cursor start = Cursor.parse(request.cursor());
        String first =
                request.target().map(type -> String.valueOf(type.letter())).orElse("\1");
        String end = request.target()
                .map(type -> String.valueOf((char) (type.letter() + 1)))
                .orElse(Candidates.END);
        List<Hit> hits = new ArrayList<>();
        for (Rank rank : EnumSet.range(start.rank(), Rank.PART)) {
            Candidates candidates = new IndexLookup(request.namespace(), system.index(), user.index()).of(query, rank);
            String from = rank == start.rank() && start.key().compareTo(first) > 0 ? start.key() : first;
            for (int missed = 0; from.compareTo(end) < 0; ) {
                // One more than the page needs shows whether there is another page.
                int wanted = Math.min(MOST_AT_ONCE, request.limit() + 1 - hits.size() + missed);
                List<String> keys = take(candidates, from, end, wanted);
                from = keys.size() < wanted ? end : keys.get(wanted - 1) + '\1';
                List<Optional<Hit>> judged = judge(request.namespace(), keys, query, rank);
                for (int i = 0; i < keys.size(); i++) {
                    if (judged.get(i).isPresent() && hits.size() == request.limit()) {
                        return new SearchPage(hits, Optional.of(new Cursor(rank, keys.get(i)).toString()));
                    }
                    judged.get(i).ifPresent(hits::add);
                }
                missed = (int) judged.stream().filter(Optional::isEmpty).count();
                if (missed > 0) {
                    candidates.missed(missed);
                }
            }
        }
        return new SearchPage(hits, Optional.empty());
    }

    private static List<String> take(Candidates candidates, String from, String end, int most) throws IOException {
        List<String> keys = new ArrayList<>();
        while (keys.size() < most) {
            String key = candidates.seek(keys.isEmpty() ? from : keys.get(keys.size() - 1) + '\1');
            if (key.compareTo(end) >= 0) {
                break;
            }
            keys.add(key);
        }
        return keys;
    }

    private List<Optional<Hit>> judge(String namespace, List<String> keys, SearchQuery query, Rank rank)
            throws IOException {
        List<EntityId> entities = keys.stream()
                .map(key -> EntityId.ofKey(namespace, new String(key.getBytes(ISO_8859_1), UTF_8)))
                .toList();
        List<Version> systemRows = system.read(entities);
        List<Version> userRows = user.read(entities);
        return IntStream.range(0, keys.size())
                .mapToObj(i -> new SearchMatcher(
                                systemRows.get(i).content(), userRows.get(i).content())
                        .judge(query)
                        .filter(verdict -> verdict.rank() == rank)
                        .map(verdict -> new Hit(entities.get(i), verdict.matches())))
                .toList();
    }
}
