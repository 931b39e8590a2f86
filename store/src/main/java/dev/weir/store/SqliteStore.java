package dev.weir.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.sqlite.util.LibraryLoaderUtil;

/** Each table is a database in a folder of its own, which only its owner can enter. */
record SqliteStore(String folder) implements Store {
    @Override
    public List<Table> open(List<TableSpec> specs, Configuration configuration) throws IOException {
        List<Table> tables = new ArrayList<>();
        try {
            for (TableSpec spec : specs) {
                tables.add(openOne(spec));
            }
            return tables;
        } catch (IOException e) {
            org.apache.commons.io.IOUtils.closeQuietly(tables.toArray(Table[]::new));
            throw e;
        }
    }

    private Table openOne(TableSpec spec) throws IOException {
        Path own = Path.of(folder, spec.name());
        Files.createDirectories(Path.of(folder));
        Files.createDirectories(
                own, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return new SqliteTable(own.resolve("table.db"), spec.expiry());
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public String address() {
        return folder;
    }

    static void unpackLibrary(Path folder) throws IOException {
        String home = LibraryLoaderUtil.getNativeLibResourcePath();
        String name = LibraryLoaderUtil.getNativeLibName();
        if (LibraryLoaderUtil.hasNativeLib(home, name)) {
            Files.write(folder.resolve(name), org.apache.commons.io.IOUtils.resourceToByteArray(home + "/" + name));
        }
    }
}
