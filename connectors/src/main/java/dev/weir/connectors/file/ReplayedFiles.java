package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.io.Source;
import dev.weir.api.io.SourceContext;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.InputFile;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** Replays the lines that a {@code read-file} rejected. Each file is read as if it held only its header and its rejected lines. */
final class ReplayedFiles extends ForwardingSource implements SourceContext.Replaying {
    private static final long serialVersionUID = 1;
    private static final Pattern SPELLED_BYTE = Pattern.compile("\\\\x([89A-F][0-9A-F])");

    /** @param inner the source over the {@link #substitutes}, and over the original files, which only help to guess the types */
    ReplayedFiles(Source inner) {
        super(inner);
    }

    /**
     * Returns an in-memory stand-in for each file that has rejects, holding the file's header and its rejected lines.
     *
     * @param files all the files that the source's path matches now
     */
    static List<InputFile> substitutes(
            List<InputFile> files, Format format, ReadFile.Config config, SourceContext context) throws IOException {
        Map<String, InputFile> byId = new HashMap<>();
        files.forEach(file -> byId.put(file.id(), file));
        Map<String, List<SourceContext.Unread>> rejects = context.replayedText().stream()
                .collect(Collectors.groupingBy(SourceContext.Unread::file, LinkedHashMap::new, Collectors.toList()));
        List<InputFile> substitutes = new ArrayList<>();
        for (Map.Entry<String, List<SourceContext.Unread>> each : rejects.entrySet()) {
            InputFile file = byId.get(each.getKey());
            if (file == null) {
                throw new UserException("needs "
                        + (each.getKey().isEmpty() ? "each reject's `file`" : each.getKey() + " to be in its path")
                        + ", to read the rejects as they were read then.");
            }
            // The byte order mark says that the rest is UTF-8, whatever the file itself is.
            ByteWriter text = new ByteWriter();
            text.write(Text.of("\uFEFF"));
            byte[] top = format.hasCells() ? new CellFormats(config, format, context).above(file) : new byte[0];
            text.write(top, 0, top.length);
            List<String> keys = config.records().map(ReadFile::keysOf).orElse(List.of());
            for (SourceContext.Unread reject : each.getValue()) {
                keys.forEach(key -> text.write(Text.of("{" + JsonWriter.toText(Text.of(key)) + ":")));
                text.writeAscii(keys.isEmpty() ? "" : "[");
                byte[] line = bytesOf(reject, Charset.forName(config.encoding()));
                text.write(line, 0, line.length);
                text.writeAscii((keys.isEmpty() ? "" : "]") + "}".repeat(keys.size()) + "\n");
            }
            text.writeAscii("-\n".repeat(Math.toIntExact(config.skipFooter().orElse(0L))));
            substitutes.add(file.holding(text.toText()));
        }
        return substitutes;
    }

    /**
     * Returns the bytes of a rejected line. If it was rejected for its encoding, its {@code \xE9} escapes are turned back into bytes, which
     * are then converted to UTF-8 if they are valid in the encoding that the source now names.
     */
    private static byte[] bytesOf(SourceContext.Unread reject, Charset encoding) {
        byte[] bytes = reject.text().toString().getBytes(UTF_8);
        if (!reject.code().equals("encoding")) {
            return bytes;
        }
        byte[] original = SPELLED_BYTE
                .matcher(new String(bytes, ISO_8859_1))
                .replaceAll(found -> Character.toString(Integer.parseInt(found.group(1), 16)))
                .getBytes(ISO_8859_1);
        if (original.length == bytes.length) {
            return bytes;
        }
        try {
            return encoding.newDecoder()
                    .decode(ByteBuffer.wrap(original))
                    .toString()
                    .getBytes(UTF_8);
        } catch (CharacterCodingException stillWrong) {
            return original;
        }
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) throws IOException {
        return inner.splits(Long.MAX_VALUE, configuration).stream()
                .filter(split -> PartitionedSource.fileOf(split).substitute() != null)
                .toList();
    }
}
