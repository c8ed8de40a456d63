import type { Day } from "date-fns";
import { addDays } from "date-fns/addDays";
import { addMonths } from "date-fns/addMonths";
import { addQuarters } from "date-fns/addQuarters";
import { addWeeks } from "date-fns/addWeeks";
import { addYears } from "date-fns/addYears";
import { formatISO } from "date-fns/formatISO";
import { isValid } from "date-fns/isValid";
import { parseISO } from "date-fns/parseISO";
import { startOfDay } from "date-fns/startOfDay";
import { startOfMonth } from "date-fns/startOfMonth";
import { startOfQuarter } from "date-fns/startOfQuarter";
import { startOfWeek } from "date-fns/startOfWeek";
import { startOfYear } from "date-fns/startOfYear";
import { configError } from "../failure.ts";
import type { PeriodType } from "./names.ts";

const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"] as const;

export interface PeriodRequest {
  type: PeriodType;
  startDate?: string;
  endDate?: string;
  weekStartsOn: (typeof WEEKDAYS)[number];
}

/** Whole days in the local time zone. The dates are inclusive; of the instants, `until` is the first one outside. */
export interface Period {
  type: PeriodType;
  startDate: string;
  endDate: string;
  since: number;
  until: number;
}

interface Unit {
  startOf(date: Date, options: { weekStartsOn: Day }): Date;
  add(date: Date, count: number): Date;
}

const DAY: Unit = { startOf: (date) => startOfDay(date), add: addDays };
const WEEK: Unit = { startOf: startOfWeek, add: addWeeks };
const MONTH: Unit = { startOf: (date) => startOfMonth(date), add: addMonths };
const QUARTER: Unit = { startOf: (date) => startOfQuarter(date), add: addQuarters };
const YEAR: Unit = { startOf: (date) => startOfYear(date), add: addYears };

const CALENDAR_PERIODS: Record<Exclude<PeriodType, "custom">, [unit: Unit, unitsFromNow: number]> = {
  daily: [DAY, 0],
  yesterday: [DAY, -1],
  weekly: [WEEK, 0],
  "last-week": [WEEK, -1],
  monthly: [MONTH, 0],
  "last-month": [MONTH, -1],
  quarterly: [QUARTER, 0],
  "last-quarter": [QUARTER, -1],
  yearly: [YEAR, 0],
};

const CUSTOM_HINT = "Name the first and last day, as in --period custom --start-date 2026-04-01 --end-date 2026-04-09.";

export function resolvePeriod(request: PeriodRequest, now: Date): Period {
  const { type, startDate, endDate } = request;
  if (type === "custom") return customPeriod(startDate, endDate);
  if (startDate !== undefined || endDate !== undefined) {
    throw configError(`--start-date and --end-date do not apply to --period ${type}.`, CUSTOM_HINT);
  }
  const [unit, unitsFromNow] = CALENDAR_PERIODS[type];
  const current = unit.startOf(now, { weekStartsOn: WEEKDAYS.indexOf(request.weekStartsOn) as Day });
  return between(type, unit.add(current, unitsFromNow), unit.add(current, unitsFromNow + 1));
}

function customPeriod(startDate: string | undefined, endDate: string | undefined): Period {
  const first = parseDay("--start-date", startDate);
  const last = parseDay("--end-date", endDate);
  if (first > last)
    throw configError(`--start-date ${startDate} is after --end-date ${endDate}.`, "Swap the two dates.");
  return between("custom", first, addDays(last, 1));
}

function parseDay(flag: string, text: string | undefined): Date {
  if (text === undefined) throw configError(`A custom period needs ${flag}.`, CUSTOM_HINT);
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) {
    throw configError(`${flag} ${JSON.stringify(text)} is not written as YYYY-MM-DD.`, CUSTOM_HINT);
  }
  const day = parseISO(text);
  if (!isValid(day)) throw configError(`${flag} ${text} is not a day in the calendar.`, "Check the month and the day.");
  return day;
}

function between(type: PeriodType, firstDay: Date, dayAfter: Date): Period {
  // Where clocks skip midnight a day starts at 01:00, and adding to such a date carries that hour along.
  const [since, until] = [startOfDay(firstDay).getTime(), startOfDay(dayAfter).getTime()];
  return { type, startDate: localDay(since), endDate: localDay(until - 1), since, until };
}

/** The local calendar day of an instant, as YYYY-MM-DD. */
export function localDay(instant: number): string {
  return formatISO(instant, { representation: "date" });
}

export function isInPeriod({ since, until }: Period, instant: number): boolean {
  return instant >= since && instant < until;
}
