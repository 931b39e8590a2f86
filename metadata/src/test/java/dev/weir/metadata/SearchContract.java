package dev.weir.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.metadata.description.Actor;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.MetadataScope;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a search of the catalog finds. */
public abstract class SearchContract extends CatalogFixture {
    private static final List<String> WORDS = List.of("red", "read1", "rex", "blue", "b", "blues", "green", "gré");

    public SearchContract(Map<String, String> properties) {
        super(properties);
    }

    @Test
    void eachFormOfQueryFindsWhatItShouldBestFirst() throws IOException {
        declare("staff", "EmpName: string, contact: record<tel: int, homes: array<record<zip: string>>>, schema: date");
        declare("alpha", "EmpName: int");
        declare("zed", "Body Mass (g): double");
        declare("alpha_old", "n: long");
        String longWord = "é".repeat(200);
        add(
                "staff",
                Map.of("Codename", "Alpha Tango Charlie", "city", "Zu\u0308rich Straße", "long", longWord + "a"),
                "Tag1",
                "two words");
        add(
                "zed",
                Map.of(
                        "Owner",
                        "Alpha",
                        "empty",
                        "",
                        "at",
                        "hdfs://lake/x 10:30",
                        "long",
                        longWord + "b",
                        "tags",
                        "sham"),
                "हिन्दी");
        Map<String, List<String>> expected = new LinkedHashMap<>();
        Stream.of(
                        "codename:TANGO",
                        "Codename: Alpha Tang*",
                        "\"tango charlie\"",
                        "\"alpha tan*\"",
                        "tags: tag*",
                        "tags:\"two words\"",
                        "tel: integer",
                        "tel:int",
                        "contact.tel: int",
                        "zip",
                        "zip: string",
                        "homes: array",
                        "schema: zip",
                        "schema: date",
                        "ZÜRICH",
                        "strasse",
                        "charlie tags:tag1",
                        "empname: str*",
                        longWord + "a",
                        "codename: nothing OR tango")
                .forEach(query -> expected.put(query, List.of("staff")));
        Stream.of(
                        "\"body mass (g)\": double",
                        "empty:",
                        "owner: *",
                        "hdfs://lake",
                        "at: hdfs:/lake",
                        "at: hdfs:lake:x",
                        "at: - lake",
                        "10:30",
                        "हिन्दी",
                        "sham",
                        "nothing OR name:zed")
                .forEach(query -> expected.put(query, List.of("zed")));
        Stream.of(
                        "tang",
                        "\"charlie tango\"",
                        "owner: tango",
                        "tel: string",
                        "string",
                        "tags: sham",
                        "---",
                        "owner: 🔥",
                        "tags: tag",
                        "\"tag1 two\"",
                        "ह")
                .forEach(query -> expected.put(query, List.of()));
        expected.put("alpha", List.of("alpha", "zed", "alpha_old", "staff"));
        expected.put("alpha old", List.of("alpha_old"));
        expected.put("alph*", List.of("alpha", "alpha_old", "staff", "zed"));
        expected.put("*", List.of("alpha", "alpha_old", "staff", "zed"));
        expected.put(longWord + "*", List.of("staff", "zed"));
        expected.put("tango OR owner: alpha", List.of("zed", "staff"));
        for (Map.Entry<String, List<String>> query : expected.entrySet()) {
            assertThat(search(query.getKey(), 2)).as(query.getKey()).isEqualTo(query.getValue());
        }
        assertThat(store.keys(namespace, List.of(MetadataScope.USER)))
                .containsExactly("Codename", "Owner", "at", "city", "empty", "long", "tags");
        assertThat(store.tags(namespace, BOTH)).containsExactly("Tag1", "two words", "हिन्दी");
    }

    @Test
    void randomQueriesGiveWhatALookAtEveryEntityDoes() throws IOException {
        Random random = new Random(1);
        Map<String, Map<String, String>> model = new TreeMap<>();
        IntStream.range(0, 400).forEach(i -> model.put("d" + i, new HashMap<>()));
        catalog.updater()
                .declared(
                        model.keySet().stream()
                                .map(name -> declaration(name, "x: long"))
                                .toList(),
                        Actor.UNKNOWN,
                        Instant.now());
        Supplier<String> word = () -> WORDS.get((int) (Math.pow(random.nextDouble(), 3) * WORDS.size()));
        for (int round = 0; round < 2; round++) {
            Map<EntityId, UnaryOperator<Metadata>> changes = new HashMap<>();
            model.forEach((name, properties) -> {
                properties.put(
                        "k" + random.nextInt(2),
                        Stream.generate(word).limit(1 + random.nextInt(2)).collect(Collectors.joining(" ")));
                changes.put(id(name), had -> new Metadata(properties, Set.of()));
            });
            store.update(changes);
        }
        for (int i = 0; i < 60; i++) {
            List<List<String[]>> alternatives = new ArrayList<>();
            for (int count = 1 + random.nextInt(2); count > 0; count--) {
                alternatives.add(Stream.generate(() -> {
                            String text = WORDS.get(random.nextInt(WORDS.size()));
                            return new String[] {
                                "k" + random.nextInt(2),
                                random.nextBoolean() ? text : text.substring(0, 1 + random.nextInt(text.length())) + "*"
                            };
                        })
                        .limit(1 + random.nextInt(2))
                        .toList());
            }
            // Without keys, "r*" and "re*" would also find the system's values.
            boolean keyed = random.nextBoolean()
                    || alternatives.stream().flatMap(List::stream).anyMatch(term -> term[1].matches("r(e(ad?)?)?\\*"));
            String query = alternatives.stream()
                    .map(terms -> terms.stream()
                            .map(term -> (keyed ? term[0] + ": " : "") + term[1])
                            .collect(Collectors.joining(" ")))
                    .collect(Collectors.joining(" OR "));
            List<String> expected = model.keySet().stream()
                    .filter(name -> alternatives.stream()
                            .anyMatch(terms -> terms.stream()
                                    .allMatch(term -> Stream.of((keyed
                                                            ? model.get(name).getOrDefault(term[0], "")
                                                            : String.join(
                                                                    " ",
                                                                    model.get(name)
                                                                            .values()))
                                                    .split(" "))
                                            .anyMatch(each -> each.matches(term[1].replace("*", ".*"))))))
                    .toList();
            assertThat(search(query, 20 + random.nextInt(200))).as(query).containsExactlyInAnyOrderElementsOf(expected);
        }
        for (String query : List.of("d39*", "x d39*", "long OR d7 x")) {
            watched.reads = 0;
            assertThat(search(query)).hasSize(query.contains("*") ? 11 : 1);
            assertThat(watched.reads).as("the reads of " + query).isLessThan(60);
        }
    }

    @Test
    void aTagIsMatchedWholeAndAKeyMayHaveSeveralWords() throws IOException {
        declare("one", "x: long");
        declare("two", "x: long");
        add("one", Map.of(" data owner ", "dora"), " pii ", "tier:gold", "personal data");
        add("two", Map.of("tier", "gold", "owner", "dora"), "no-pii", "tier:silver");
        assertThat(store.tags(namespace, BOTH)).contains("pii");
        assertThat(store.keys(namespace, BOTH)).contains("data owner");
        for (String query : List.of(
                "tags: pii",
                "tags: \"pii\"",
                "tags: pi*",
                "tags: tier:gold",
                "tags: personal data",
                "data owner: dora",
                "tags: pii data owner: do*")) {
            assertThat(search(query)).as(query).containsExactly("one");
        }
        for (String query : List.of("tags: no-pii", "tier:silver", "tier: sil*", "owner: dora")) {
            assertThat(search(query)).as(query).containsExactly("two");
        }
        assertThat(search("tier:gold")).containsExactlyInAnyOrder("one", "two");
        assertThat(search("pii")).containsExactlyInAnyOrder("one", "two");
    }
}
