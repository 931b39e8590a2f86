package dev.weir.etl.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class ObjectSerializerTest {
    private record Leaf(int number, String text, long[] more) implements Serializable {}

    private record Pair(Leaf left, Leaf[] right, List<Object> rest) implements Serializable {}

    private record Single() implements Serializable {
        static final Single ONE = new Single();

        private Object readResolve() {
            return ONE;
        }
    }

    private record Local() {}

    @Test
    void recordsComeBackAsJavaWouldGiveThem() throws IOException {
        Leaf leaf = new Leaf(7, null, new long[] {1});
        Pair pair = ObjectSerializer.fromBytes(
                ObjectSerializer.toBytes(new Pair(leaf, new Leaf[] {leaf}, List.of(leaf, Single.ONE))),
                Pair.class,
                new Configuration(false));
        assertThat(pair.left())
                .isSameAs(pair.right()[0])
                .isSameAs(pair.rest().get(0))
                .usingRecursiveComparison()
                .isEqualTo(leaf);
        assertThat(pair.rest().get(1)).isSameAs(Single.ONE);
        assertThatThrownBy(() -> ObjectSerializer.toBytes(new Local()))
                .isInstanceOf(java.io.NotSerializableException.class);
    }
}
