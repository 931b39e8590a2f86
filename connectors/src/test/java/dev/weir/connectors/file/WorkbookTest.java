package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.UserException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The workbooks here are spelled as Excel and other programs save them. */
class WorkbookTest {
    private static final String STYLES =
            "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[$-409]d\\-mmm\\-yy;@'/><numFmt numFmtId='165' formatCode='00000'/>"
                    + "<numFmt numFmtId='166' formatCode='#,##0.00&quot; days&quot; CHF;[Red]\\-0'/><numFmt numFmtId='167' formatCode='[h]:mm'/></numFmts><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
                    + "<cellXfs><xf numFmtId='0'/><xf numFmtId='14'><alignment/></xf><xf numFmtId='22'/><xf numFmtId='21'/><xf numFmtId='164'/><xf numFmtId='165'/><xf numFmtId='166'/><xf numFmtId='167'/></cellXfs></styleSheet>";

    @TempDir
    Path folder;

    private String properties = "";
    private String strings =
            "<si><t>plain</t></si><si><r><t>ri</t></r><r><rPr><b/></rPr><t xml:space='preserve'>ch </t></r><rPh><t>guide</t></rPh></si><si><t>a_x000D_b_x005F_x0041_</t></si>";

    private static String text(String text) {
        return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
    }

    private static String row(String... cells) {
        return Stream.of(cells)
                .map(cell -> cell.startsWith("<")
                        ? cell
                        : cell.matches("[0-9.]+") ? "<c><v>" + cell + "</v></c>" : text(cell))
                .collect(Collectors.joining("", "<row>", "</row>"));
    }

    private Path book(String first, String second) throws IOException {
        return Zips.write(
                folder.resolve("in.xlsx"),
                "_rels/.rels",
                "<Relationships><Relationship Id='a' Type='x/officeDocument' Target='/xl/workbook.xml'/></Relationships>",
                "xl/workbook.xml",
                "<x:workbook xmlns:x='x' xmlns:r='r'>" + properties
                        + "<x:sheets><x:sheet name='Sales' sheetId='7' r:id='two'/><x:sheet name='Notes' r:id='one'/></x:sheets></x:workbook>",
                "xl/_rels/workbook.xml.rels",
                "<Relationships><Relationship Id='one' Type='x/worksheet' Target='worksheets/sheet1.xml'/><Relationship Id='two' Type='x/worksheet' Target='worksheets/sheet2.xml'/>"
                        + "<Relationship Id='s' Type='x/styles' Target='styles.xml'/><Relationship Id='t' Type='x/sharedStrings' Target='sharedStrings.xml'/></Relationships>",
                "xl/styles.xml",
                STYLES,
                "xl/sharedStrings.xml",
                "<sst>" + strings + "</sst>",
                "xl/worksheets/sheet2.xml",
                "<worksheet><sheetData>" + first + "</sheetData></worksheet>",
                "xl/worksheets/sheet1.xml",
                "<worksheet><sheetData>" + second + "</sheetData></worksheet>");
    }

    private SourceDriver read(String rows) throws IOException {
        return SourceDriver.read(book(rows, ""), options -> {});
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    <c><v>1.1000000000000001</v></c>             => 1.1                       => decimal
    <c><v>5.0000000000000003E-2</v></c>          => 0.05                      => decimal
    <c><v>1.234</v></c>                          => 1.234                     => decimal
    <c><v>1E+15</v></c>                          => 1000000000000000          => long
    <c s='1'><v>45352</v></c>                    => '2024-03-01'              => date
    <c s='4'><v>59</v></c>                       => '1900-02-28'              => date
    <c s='2'><v>45352.524259259262</v></c>       => '2024-03-01T12:34:56'     => timestamp
    <c s='3'><v>0.75</v></c>                     => '18:00:00'                => time
    <c s='5'><v>1067</v></c>                     => '01067'                   => string
    <c s='6'><v>3</v></c>                        => 3                         => long
    <c s='7'><v>1.5</v></c>                      => 1.5                       => decimal
    <c t='b'><v>1</v></c>                        => true                      => boolean
    <c t='s'><v>1</v></c>                        => 'rich '                   => string
    <c t='s'><v>2</v></c>                        => 'a\\rb_x0041_'            => string
    <c t='str'><f>A1</f><v>a,b</v></c>           => 'a,b'                     => string
    <c><f>1+1</f><v>2</v></c>                    => 2                         => long
    <c t='e'><v>#DIV/0!</v></c>                  => '#DIV/0!'                 => string
    <c t='inlineStr'><is><t>123</t></is></c>     => '123'                     => string
    """)
    void aCellIsTheValueThatItShows(String cell, String value, String type) throws IOException {
        SourceDriver driver = read(row("id", "v") + row("1", cell));

        assertThat(driver.json()).isEqualTo("{'id':1,'v':" + value + "}");
        assertThat(driver.schema.field(1).type().toString()).isEqualTo(type);
    }

    @Test
    void aMacWorkbookCountsFrom1904() throws IOException {
        properties = "<x:workbookPr date1904='1'/>";

        assertThat(read(row("v") + row("<c s='1'><v>43890</v></c>")).json()).isEqualTo("{'v':'2024-03-01'}");
    }

    @Test
    void aPlaceholderForAFormulasResultIsNotTakenForIt() {
        properties = "<x:calcPr fullCalcOnLoad='1'/>";

        assertThatThrownBy(() -> read(row("v") + row("<c><f>1+1</f><v>0</v></c>")))
                .hasMessageContaining("never saved");
    }

    @Test
    void aTitleEmptyRowsAndEmptyColumnsAreLeftOut() throws IOException {
        String rows = "<row r='2'><c r='C2' t='s'><v>0</v></c></row><row r='4'><c r='B4'/>" + text("id") + text("a")
                + text("b") + "</row>"
                + "<row r='5'><c r='C5'><v>1</v></c><c r='E5'><v>3</v></c></row><row r='9'><c r='C9'><v>2</v></c><c><v>4</v></c></row><row r='20'><c r='Z20' s='1'/></row>";

        assertThat(read(rows).json()).isEqualTo("{'id':1,'a':null,'b':3} {'id':2,'a':4,'b':null}");
    }

    @Test
    void aRowOfTotalsIsDoubtedAsInCsv() throws IOException {
        String rows = row("shop", "n") + row("a", "1") + row("b", "2") + row("Total", "3");

        assertThatThrownBy(() -> read(rows)).hasMessageContaining("row 4").hasMessageContaining("skip-footer");
        assertThat(SourceDriver.read(book(rows, ""), options -> options.skipFooter = 1L).events)
                .hasSize(2);
    }

    @Test
    void aLateValueOutsideTheTableRejectsItsRow() throws IOException {
        SourceDriver driver = read(row("a", "b") + row("1", "2").repeat(200) + row("1", "2", "note") + row("1", "2"));

        assertThat(driver.rejects).singleElement().asString().contains("note");
    }

    @Test
    void severalSheetsNeedAChoice() throws IOException {
        Path book = book(row("a") + row("1"), row("b") + row("2"));

        assertThatThrownBy(() -> SourceDriver.read(book, options -> {})).hasMessageContaining("\"Sales\", \"Notes\"");
        assertThatThrownBy(() -> SourceDriver.read(book, options -> options.sheet = "Sale"))
                .hasMessageContaining("no sheet \"Sale\"");
        assertThat(SourceDriver.read(book, options -> options.sheet = "notes").json())
                .isEqualTo("{'b':2}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    <row><c><f>A1</f><v/></c></row>              => never saved
    <row><c t='s'><v>9</v></c></row>             => no text number 9
    <row r='1'><c><v>1</v></c></row>             => out of order
    <row><c r='B2'/><c r='A2'/></row>            => out of order
    <row><c><v>x</v></c></row>                   => a number that is none
    <row><c><v>&e;</v></c></row>                 => damaged
    """)
    void whatCannotBeReadIsNamed(String row, String message) {
        assertThatThrownBy(() -> read(row("a") + row))
                .isInstanceOf(UserException.class)
                .hasMessageContaining(message);
    }

    @Test
    void moreTextsThanTheHeapKeepsAreFoundInAnyOrder() throws IOException {
        strings = IntStream.range(0, 1500)
                .mapToObj(number -> "<si><t>n" + number + "x".repeat(15_000) + "</t></si>")
                .collect(Collectors.joining());
        SourceDriver driver = read(row("a")
                + Stream.of(1499, 0, 900)
                        .map(number -> row("<c t='s'><v>" + number + "</v></c>"))
                        .collect(Collectors.joining()));

        assertThat(driver.json().replace("x", "")).isEqualTo("{'a':'n1499'} {'a':'n0'} {'a':'n900'}");
    }
}
