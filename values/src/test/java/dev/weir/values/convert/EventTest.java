package dev.weir.values.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventTest {
    private final Event event = new Event(EventMetadata.at(Instant.EPOCH));

    record Address(String city, int floor) {}

    @Test
    void putMakesTheRecordsOnThePathAndGetFollowsThem() {
        event.put("user.address", new Address("Oslo", 3));
        event.put("items", List.of("a", "b"));
        event.put("items[1]", "c");

        assertThat(event.get("user.address.city", String.class)).isEqualTo("Oslo");
        assertThat(event.get("user.address", Address.class)).isEqualTo(new Address("Oslo", 3));
        assertThat(event.get("USER.address.floor", Integer.class)).isEqualTo(3);
        assertThat(event.toJsonNode())
                .hasToString("{\"user\":{\"address\":{\"city\":\"Oslo\",\"floor\":3}},\"items\":[\"a\",\"c\"]}");
    }

    @Test
    void aMissingKeyReadsAsNull() {
        event.put("items", List.of(1));
        for (String key : List.of("nothing", "nothing.more", "items[4]", "items.name")) {
            assertThat(event.get(key, String.class)).isNull();
        }
    }

    @Test
    void aConversionThatWouldChangeTheValueThrows() {
        event.put("text", "ten");
        event.put("half", new BigDecimal("2.5"));
        event.put("large", 1L << 40);

        assertThatThrownBy(() -> event.get("text", Long.class)).isInstanceOf(BadRecordException.class);
        assertThatThrownBy(() -> event.get("half", Long.class)).isInstanceOf(BadRecordException.class);
        assertThatThrownBy(() -> event.get("half", Integer.class)).isInstanceOf(BadRecordException.class);
        assertThatThrownBy(() -> event.get("large", Integer.class)).isInstanceOf(BadRecordException.class);
    }

    @Test
    void putNeverOverwritesAValueOnTheWay() {
        event.put("user", "ann");
        assertThatThrownBy(() -> event.put("user.name", "bob")).hasMessage("cannot set user.name in \"ann\"");
    }

    @Test
    void aCopyDoesNotSeeNestedChanges() {
        event.put("user.name", "ann");
        event.put("user.age", 30);
        Event copy = event.copy();
        event.delete("user.age");
        event.put("user.name", "bob");

        assertThat(copy).hasToString("{\"user\":{\"name\":\"ann\",\"age\":30}}");
        assertThat(event).hasToString("{\"user\":{\"name\":\"bob\"}}");
    }

    @Test
    void eventsThatAddTheSameFieldShareTheWiderShape() {
        Event other = event.copy();
        event.put("n", 1);
        other.put("n", 2);
        assertThat(event.shape()).isSameAs(other.shape());
    }

    @Test
    void aFieldCalledExactlyThePathWinsAndADeletedOneIsAbsent() {
        Event dotted = new Event(
                Schema.of(new Field("k8s.pod", Type.STRING), new Field("n", Type.LONG))
                        .shape(),
                new Object[] {Text.of("p"), null},
                event.getMetadata());
        assertThat(dotted.get("k8s.pod", String.class)).isEqualTo("p");
        dotted.delete("k8s.pod");
        assertThat(dotted).hasToString("{\"n\":null}");
    }
}
