/* Results as text, JSON, CSV and Prometheus's exposition format. */
#ifndef PMUCOUNT_FORMATS_H
#define PMUCOUNT_FORMATS_H

#include <stdio.h>

#include "results.h"

/* @seconds is the end of an interval, from the start; NaN for the totals of a whole run. */
void print_text(FILE *stream, const struct results *results, double seconds);
void print_csv(FILE *stream, const struct results *results, double seconds);
void print_csv_heading(FILE *stream);

/* The items of one array, of which *@count have been printed. */
void print_json(FILE *stream, const struct results *results, double seconds, size_t *count);
void print_json_end(FILE *stream, size_t count);

/* Counters from @totals, and gauges for the metrics of @latest. */
void print_prometheus(FILE *stream, const struct results *totals, const struct results *latest);

#endif
