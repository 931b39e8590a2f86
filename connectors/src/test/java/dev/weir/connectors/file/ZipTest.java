package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.UserException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZipTest {
    @TempDir
    Path folder;

    @Test
    void eachFileIsReadByItsOwnHeaderAndHiddenOnesAreSkipped() throws IOException {
        Path zip = Zips.write(
                folder.resolve("in.ZIP"),
                "x/b.csv",
                "m,n\nb,2\n",
                "x/a.csv",
                "n,m\n1,a\n",
                "__MACOSX/x/._a.csv",
                "\0\5",
                "x/Thumbs.db",
                "\0",
                "empty/",
                "");

        assertThat(SourceDriver.read(zip, options -> options.splitBytes = 4).json())
                .isEqualTo("{'n':1,'m':'a'} {'n':2,'m':'b'}");
    }

    @Test
    void partitionsAndBackupsAreAsInAFolder() throws IOException {
        Path zip = Zips.write(folder.resolve("in.zip"), "_day=2/a.csv", "n\n1\n", "_day=2/a.csv.bak", "n\n1\n");

        assertThatThrownBy(() -> SourceDriver.read(zip, options -> {})).hasMessageContaining("backup");
        assertThat(SourceDriver.read(zip, options -> options.entries = "*.csv").json())
                .isEqualTo("{'n':1,'_day':2}");
    }

    @Test
    void entriesChoosesAmongSeveralKinds() throws IOException {
        Path zip = Zips.write(folder.resolve("in.zip"), "a.csv", "n\n1\n", "readme.txt", "Hello");

        assertThatThrownBy(() -> SourceDriver.read(zip, options -> {})).hasMessageContaining("`entries`");
        assertThatThrownBy(() -> SourceDriver.read(zip, options -> options.entries = "*.tsv"))
                .hasMessageContaining("a.csv");
        assertThat(SourceDriver.read(zip, options -> options.entries = "*.csv").json())
                .isEqualTo("{'n':1}");
    }

    @Test
    void noChangedByteGivesOtherRecords() throws IOException {
        Path zip = Zips.write(folder.resolve("in.zip"), "a.csv", "n\n1\n22\n333\n");
        byte[] whole = Files.readAllBytes(zip);
        int refused = 0;
        for (int at = 0; at < whole.length; at++) {
            byte[] changed = whole.clone();
            changed[at] ^= 4;
            Files.write(zip, changed);
            try {
                assertThat(SourceDriver.read(zip, options -> {}).json())
                        .as("byte %d", at)
                        .isEqualTo("{'n':1} {'n':22} {'n':333}");
            } catch (UserException e) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(20);
    }

    @Test
    void anArchiveThatUnpacksToTooMuchIsRefusedUnread() throws IOException {
        Path zip = Zips.write(folder.resolve("in.zip"), "a.csv", "n\n1\n");
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(zip)).order(java.nio.ByteOrder.LITTLE_ENDIAN);
        int directory = bytes.getInt(bytes.capacity() - 6);
        Files.write(zip, bytes.putInt(directory + 24, 1 << 30).array());

        assertThatThrownBy(() -> SourceDriver.read(zip, options -> {})).hasMessageContaining("weir.zip.max-ratio");
    }
}
