#include <sequant/kit/report.h>

SQ_LAYOUT(sq_section, {SQ_FIELD(sq_section, "title", title)},
          {SQ_FIELD(sq_section, "markdown", markdown)}, {SQ_FIELD(sq_section, "toRead", to_read)});

SQ_LAYOUT(sq_halt, {SQ_FIELD(sq_halt, "reason", reason)}, {SQ_FIELD(sq_halt, "text", text)});

SQ_LAYOUT(sq_report,
          {SQ_ARRAY_FIELD(sq_report, "findings", findings, sq_finding), .traits = SQ_FIELD_ALWAYS},
          {SQ_ARRAY_FIELD(sq_report, "criteria", criteria, sq_criterion)},
          {SQ_FIELD(sq_report, "notes", notes), .traits = SQ_FIELD_OBJECT},
          {SQ_FIELD(sq_report, "details", details), .traits = SQ_FIELD_OBJECT},
          {SQ_FIELD(sq_report, "summary", summary)},
          {SQ_ARRAY_FIELD(sq_report, "sections", sections, sq_section)},
          {SQ_FIELD(sq_report, "comment", comment)},
          {SQ_WORD_FIELD(sq_report, "verdict", verdict, sq_verdict_names),
           SQ_PRESENT(sq_report, has_verdict), .traits = SQ_FIELD_ANY_WORD},
          {SQ_FIELD(sq_report, "addPhases", add_phases)},
          {SQ_FIELD(sq_report, "qualityLoop", quality_loop)},
          {SQ_STRUCT_FIELD(sq_report, "halt", halt, sq_halt)});
