package dev.weir.connectors.xlsx;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.UserException;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.input.ZipDirectory;
import dev.weir.connectors.input.ZipEntryLocation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** The parts of one workbook that say what its sheets are, and what their numbers mean. */
final class Workbook {
    private final InputFile file;
    private final Configuration configuration;
    private final Map<String, ZipEntryLocation> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Sheet> sheets = new ArrayList<>();
    private final List<Link> links;
    private boolean countsFrom1904;
    private boolean isUncalculated;

    private record Sheet(String name, boolean isHidden, String part) {}

    /** A reference from one part to another. */
    private record Link(String id, String type, String part) {}

    Workbook(InputFile file, Configuration configuration) throws IOException {
        this.file = file;
        this.configuration = configuration;
        parts.putAll(ZipDirectory.of(file, configuration));
        String main = find(parts.containsKey("_rels/.rels") ? linksOf("") : List.of(), "officeDocument")
                .orElse("xl/workbook.xml");
        this.links = linksOf(main);
        try (XmlPart xml = open(main)) {
            while (xml.nextWithin(0)) {
                if (xml.name().equals("workbookPr")) {
                    countsFrom1904 |= xml.attribute("date1904").matches("1|true");
                } else if (xml.name().equals("calcPr")) {
                    isUncalculated = xml.attribute("fullCalcOnLoad").matches("1|true");
                } else if (xml.name().equals("sheet")) {
                    String id = xml.attribute("id");
                    links.stream()
                            .filter(link -> link.id().equals(id) && link.type().equals("worksheet"))
                            .forEach(link -> sheets.add(new Sheet(
                                    Escapes.remove(xml.attribute("name")),
                                    xml.attribute("state").matches("hidden|veryHidden"),
                                    link.part())));
                }
            }
        }
    }

    private List<Link> linksOf(String part) throws IOException {
        String folder = part.substring(0, part.lastIndexOf('/') + 1);
        List<Link> found = new ArrayList<>();
        try (XmlPart xml = open(folder + "_rels/" + part.substring(folder.length()) + ".rels")) {
            while (xml.find("Relationship")) {
                String target = xml.attribute("Target");
                String path = org.apache.commons.io.FilenameUtils.normalize(
                        target.startsWith("/") ? target.substring(1) : folder + target, true);
                found.add(new Link(
                        xml.attribute("Id"),
                        xml.attribute("Type").replaceAll(".*/", ""),
                        requireNonNullElse(path, target)));
            }
        }
        return found;
    }

    private static Optional<String> find(List<Link> among, String type) {
        return among.stream()
                .filter(link -> link.type().equals(type))
                .map(Link::part)
                .findFirst();
    }

    /** Returns the path of the part of this type. It falls back to the usual path, since some writers do not link to the part. */
    private Optional<String> partOf(String type) {
        return find(links, type).or(() -> Optional.of("xl/" + type + ".xml").filter(parts::containsKey));
    }

    private XmlPart open(String part) throws IOException {
        ZipEntryLocation entry = parts.get(part);
        if (entry == null) {
            throw new UserException(
                    "cannot read " + file.shown() + " as a workbook, since it lacks the part " + part + ".");
        }
        return new XmlPart(entry, configuration);
    }

    /**
     * Opens a sheet's XML.
     *
     * @param name the sheet's name, or empty for the only visible sheet that has values
     */
    XmlPart sheet(String name) throws IOException {
        List<Sheet> chosen = new ArrayList<>();
        for (Sheet sheet : sheets) {
            if (name.isEmpty()
                    ? sheets.size() == 1 || (!sheet.isHidden() && hasValues(sheet))
                    : sheet.name().equalsIgnoreCase(name)) {
                chosen.add(sheet);
            }
        }
        if (chosen.size() == 1) {
            return open(chosen.get(0).part());
        }
        String names = (chosen.isEmpty() ? sheets : chosen)
                .stream().map(sheet -> "\"" + sheet.name() + "\"").collect(Collectors.joining(", "));
        throw new UserException(
                name.isEmpty()
                        ? "cannot tell which sheet of " + file.shown() + " to read. Set `sheet` to one of " + names
                                + "."
                        : "finds no sheet \"" + name + "\" in " + file.shown() + ", which has " + names + ".");
    }

    private boolean hasValues(Sheet sheet) throws IOException {
        try (XmlPart xml = open(sheet.part())) {
            while (xml.nextWithin(0)) {
                if (xml.name().equals("v")
                        || xml.name().equals("is")
                        || xml.name().equals("f")) {
                    return true;
                }
            }
            return false;
        }
    }

    Optional<SharedStrings> strings() throws IOException {
        Optional<String> part = partOf("sharedStrings");
        return part.isEmpty() ? Optional.empty() : Optional.of(new SharedStrings(open(part.get())));
    }

    /** The format of each style, by the number that a cell gives. */
    List<NumberFormat> formats() throws IOException {
        Optional<String> part = partOf("styles");
        if (part.isEmpty()) {
            return List.of();
        }
        Map<String, NumberFormat> spelled = new HashMap<>();
        List<NumberFormat> formats = new ArrayList<>();
        try (XmlPart xml = open(part.get())) {
            while (xml.nextWithin(0)) {
                String list = xml.name();
                for (int own = xml.depth(); own == 2 && xml.nextWithin(own); ) {
                    String id = xml.attribute("numFmtId");
                    if (list.equals("numFmts")) {
                        spelled.put(id, NumberFormat.of(xml.attribute("formatCode")));
                    } else if (list.equals("cellXfs") && xml.name().equals("xf")) {
                        formats.add(spelled.getOrDefault(
                                id,
                                id.matches("[0-9]{1,3}")
                                        ? NumberFormat.builtIn(Integer.parseInt(id))
                                        : NumberFormat.GENERAL));
                    }
                }
            }
        }
        return formats;
    }

    /** Whether the workbook asks for its formulas to be calculated when it is opened. Its writer may then have stored 0 as each result. */
    boolean isUncalculated() {
        return isUncalculated;
    }

    boolean countsFrom1904() {
        return countsFrom1904;
    }
}
