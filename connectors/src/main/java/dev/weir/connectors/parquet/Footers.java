package dev.weir.connectors.parquet;

import dev.weir.api.io.FileSystems;
import dev.weir.connectors.write.Concatenation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.SeekableInputStream;

/** Reads Parquet footers in their raw Thrift form, and joins files by rewriting them. */
final class Footers {
    private static final int MAGIC_LENGTH = ParquetFileWriter.MAGIC.length;

    private Footers() {}

    static FileMetaData read(SeekableInputStream file, long length) throws IOException {
        long end = length - Integer.BYTES - MAGIC_LENGTH;
        file.seek(end);
        file.seek(end - BytesUtils.readIntLittleEndian(file));
        return Util.readFileMetaData(file);
    }

    /** Makes one file of several that Weir wrote. Their row groups are copied as they are, under one footer. */
    static void join(List<Path> files, Path whole, Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(whole, configuration);
        List<FileMetaData> footers = new ArrayList<>();
        List<Concatenation.Part> parts = new ArrayList<>();
        List<RowGroup> groups = new ArrayList<>();
        long shift = 0;
        for (Path file : files) {
            try (SeekableInputStream in = HadoopStreams.wrap(system.open(file))) {
                footers.add(read(in, system.getFileStatus(file).getLen()));
            }
            FileMetaData footer = footers.get(footers.size() - 1);
            if (!footer.getSchema().equals(footers.get(0).getSchema())) {
                throw new IOException("The parts of " + whole + " have different schemas");
            }
            long end = MAGIC_LENGTH;
            for (RowGroup group : footer.getRow_groups()) {
                end = group.getFile_offset() + group.getTotal_compressed_size();
                move(group, shift);
                groups.add(group);
            }
            parts.add(new Concatenation.Part(file, end));
            shift += end - MAGIC_LENGTH;
        }
        ByteArrayOutputStream tail = new ByteArrayOutputStream();
        long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
        Util.writeFileMetaData(footers.get(0).setRow_groups(groups).setNum_rows(rows), tail);
        BytesUtils.writeIntLittleEndian(tail, tail.size());
        tail.write(ParquetFileWriter.MAGIC);
        new Concatenation(MAGIC_LENGTH, new byte[0], tail.toByteArray()).join(parts, whole, configuration);
    }

    /** Shifts a row group's offsets, and drops its references to page indexes, which lie after the last group and are not copied. */
    private static void move(RowGroup group, long shift) {
        group.setFile_offset(group.getFile_offset() + shift).unsetOrdinal();
        for (ColumnChunk chunk : group.getColumns()) {
            ColumnMetaData pages = chunk.getMeta_data();
            pages.setData_page_offset(pages.getData_page_offset() + shift);
            if (pages.isSetDictionary_page_offset()) {
                pages.setDictionary_page_offset(pages.getDictionary_page_offset() + shift);
            }
            // Parquet has deprecated this offset, and asks for zero.
            chunk.setFile_offset(0);
            chunk.unsetColumn_index_offset();
            chunk.unsetColumn_index_length();
            chunk.unsetOffset_index_offset();
            chunk.unsetOffset_index_length();
        }
    }
}
