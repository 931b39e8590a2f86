package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.connectors.csv.FixedWidths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixedWidthTest {
    @TempDir
    Path folder;

    private SourceDriver read(String text, Consumer<SourceDriver.Options> more) throws IOException {
        return SourceDriver.read(Files.writeString(folder.resolve("in.txt"), text), options -> {
            options.widths = new LinkedHashMap<>();
            options.widths.put("code", 3L);
            options.widths.put("who", 5L);
            options.widths.put("n", 3L);
            more.accept(options);
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {5, 13, 1000})
    void cellsLoseTheirPaddingUnderAnySplits(long splitBytes) throws IOException {
        assertThat(read("\uFEFF007Zoë   12\r\n\r\n008\"A,l   3   \n009Bo\n", options -> options.splitBytes = splitBytes)
                        .json())
                .isEqualTo(
                        "{'code':'007','who':'Zoë','n':12} {'code':'008','who':'\\'A,l','n':3} {'code':'009','who':'Bo','n':null}");
    }

    @Test
    void aLongerLineIsRejected() throws IOException {
        assertThat(read("001Al     1\n002Bo     22\n003Cy     3\n", options -> {}).rejects)
                .singleElement()
                .asString()
                .contains("002Bo");
    }

    @Test
    void widthsThatMayCountBytesAreDoubted() throws IOException {
        String text = "001Al     1\n002Zoë 123\n";

        assertThat(read(text, options -> {}).rejects).hasSize(1);
        assertThat(read(text, options -> options.widthUnit = FixedWidths.Unit.BYTES)
                        .json())
                .endsWith("{'code':'002','who':'Zoë','n':123}");
    }

    @Test
    void aHeaderIsDoubtedUntilItIsNamed() throws IOException {
        String text = "ID NAME QTY\n001Al     1\n002Bo     2\n";

        assertThatThrownBy(() -> read(text, options -> {})).hasMessageContaining("`header: true`");
        assertThat(read(text, options -> options.header = true).events).hasSize(2);
    }
}
