package dev.weir.preview.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.value.Text;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DifferenceTableTest {
    private static List<Text> records(String... each) {
        return Stream.of(each).map(json -> Text.of(json.replace('\'', '"'))).toList();
    }

    @Test
    void recordsArePairedWithThoseMostLikeThem() {
        Difference difference = Difference.between(
                records("{'id':1,'n':1.0,'at':{'x':5}}", "{'id':2,'n':7,'at':{'x':6}}"),
                records(
                        "{'id':9,'n':9,'at':{'x':9}}",
                        "{'id':2,'n':'7','at':{'x':6}}",
                        "{'id':1,'n':1.0,'at':{'x':50}}"));
        assertThat(DifferenceTable.of(difference).toText()).isEqualTo("""
                   id  n    at.x
                -  1   1.0  5
                +  1   1.0  50
                            ^^
                -  2   7    6
                +  2   "7"  6
                       ^^^
                +  9   9    9\
                """);
    }
}
